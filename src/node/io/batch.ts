import { concatenate } from '../../columns/cells/concatenate.js';
import { toKeys } from '../../columns/cells/keys.js';
import { toNumbers } from '../../columns/cells/numbers.js';
import { plainCells } from '../../columns/cells/plain.js';
import { type AnyCells, isNumeric } from '../../columns/cells/types.js';
import { follow, type Step } from '../../columns/paths.js';
import type { KeyColumn } from '../../columns/types.js';
import { type Place, RanksumError } from '../../errors.js';
import type { Binding, FileBatch, ReadOptions } from './types.js';

function along(cells: AnyCells, path: readonly Step[] = []): AnyCells {
  if (path.length === 0) return cells;
  const { values, float32, float16 } = plainCells(cells);
  return { values: Array.from(values, (value) => follow(value, path) ?? null), float32, float16 };
}

function repeated(value: string | null, rows: number): AnyCells {
  return { dictionary: { values: [value] }, codes: new Uint32Array(rows) };
}

function isHalfPrecision(cells: AnyCells): boolean {
  return 'dictionary' in cells ? isHalfPrecision(cells.dictionary) : 'values' in cells && cells.float16 === true;
}

/** Gathers a batch from short runs of cells, so that a library's strings and arrays are dropped while still young. */
export class BatchBuilder<Field> {
  rows = 0;
  private readonly runs: KeyColumn[][];
  private halfPrecision: boolean[] | undefined;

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
      const cells = 'field' in binding ? along(cellsOf(binding.field), binding.path) : repeated(binding.constant, rows);
      if (isHalfPrecision(cells)) {
        this.halfPrecision ??= this.bindings.map(() => false);
        this.halfPrecision[index] = true;
      }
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
    const { rows, halfPrecision, placeOf } = this;
    if (rows > 0) yield { rows, columns: this.runs.map(concatenate), halfPrecision, placeOf };
  }
}
