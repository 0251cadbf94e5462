import { concatenate } from '../../columns/cells/concatenate.js';
import { toKeys } from '../../columns/cells/keys.js';
import { toNumbers } from '../../columns/cells/numbers.js';
import { type AnyCells, isNumeric } from '../../columns/cells/types.js';
import type { KeyColumn } from '../../columns/types.js';
import { type Place, RanksumError } from '../../errors.js';
import type { Binding, FileBatch, ReadOptions } from './types.js';

/** Gathers a batch from short runs of cells, so that a library's strings and arrays are dropped while still young. */
export class BatchBuilder<Field> {
  rows = 0;
  private readonly runs: KeyColumn[][];

  constructor(
    private readonly bindings: readonly Binding<Field>[],
    private readonly options: ReadOptions,
    private readonly placeOf: FileBatch['placeOf'],
  ) {
    this.runs = bindings.map(() => []);
  }

  add(rows: number, cellsOf: (field: Field) => AnyCells): void {
    if (rows === 0) return;
    const { columns, keepMissing } = this.options;
    for (const [index, binding] of this.bindings.entries()) {
      const request = columns[index];
      const cells = 'field' in binding ? cellsOf(binding.field) : { values: new Array(rows).fill(binding.constant) };
      try {
        this.runs[index].push((isNumeric(request) ? toNumbers : toKeys)(cells, request, keepMissing));
      } catch (error) {
        if (!(error instanceof RanksumError)) throw error;
        const place: Place = { ...this.placeOf(this.rows + (error.row ?? 0)), column: request.name };
        throw new RanksumError(error.code, error.wording, place);
      }
    }
    this.rows += rows;
  }

  /** The batch, unless it has no rows. */
  *finish(): Iterable<FileBatch> {
    if (this.rows > 0) yield { rows: this.rows, columns: this.runs.map(concatenate), placeOf: this.placeOf };
  }
}
