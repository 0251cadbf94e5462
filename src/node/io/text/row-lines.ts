/** The line of each row of a batch. It keeps only the rows that do not stand on the line after the last one's. */
export class RowLines {
  readonly rows: number[] = [];
  readonly shifts: number[] = [];
  private shift = NaN;

  /** Rows come in order. One that is left out stands on the line after the row before it. */
  add(row: number, line: number): void {
    if (line - row === this.shift) return;
    this.shift = line - row;
    this.rows.push(row);
    this.shifts.push(this.shift);
  }
}
