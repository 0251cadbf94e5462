/** The line of each row of a batch. It keeps only the rows that do not stand on the line after the last one's. */
export class RowLines {
  readonly rows: number[] = [];
  readonly shifts: number[] = [];

  /** Adds the rows of a piece of text that begins at `line`. For each, `above` has the lines of the piece above it. */
  add(firstRow: number, line: number, above: Uint32Array, mayShareLines = false): void {
    const { length } = above;
    const hasLineEach = !mayShareLines && above[length - 1] - above[0] === length - 1;
    for (let row = 0; row < (hasLineEach ? 1 : length); row++) {
      const shift = line + above[row] - (firstRow + row);
      if (shift === this.shifts.at(-1)) continue;
      this.rows.push(firstRow + row);
      this.shifts.push(shift);
    }
  }
}
