import { concatenate } from '../../columns/cells/concatenate.js';
import { toKeys } from '../../columns/cells/keys.js';
import { toNumbers } from '../../columns/cells/numbers.js';
import { plainCells } from '../../columns/cells/plain.js';
import { type AnyCells, isNumeric } from '../../columns/cells/types.js';
import { follow, type Step } from '../../columns/paths.js';
import type { KeyColumn } from '../../columns/types.js';
import { RanksumError, relocate } from '../../errors.js';
import { type Places, placeIn } from './places.js';
import type { Binding, ColumnRequest, FileBatch, ReadOptions } from './types.js';

function along(cells: AnyCells, path: readonly Step[] = []): AnyCells {
  if (path.length === 0) return cells;
  const { values, float32 } = plainCells(cells);
  return { values: Array.from(values, (value) => follow(value, path) ?? null), float32 };
}

export function repeated(value: string | null, rows: number): AnyCells {
  return { dictionary: { values: [value] }, codes: new Uint32Array(rows) };
}

/** Cells as the numbers or keys that were asked for. An error names the column and the cell's place. */
export function columnOf(
  cells: AnyCells,
  request: ColumnRequest,
  keepMissing: boolean,
  placeOf: FileBatch['placeOf'],
): KeyColumn {
  try {
    return (isNumeric(request) ? toNumbers : toKeys)(cells, request, keepMissing);
  } catch (error) {
    if (!(error instanceof RanksumError)) throw error;
    throw relocate(error, { row: undefined, ...placeOf(error.row ?? 0), column: request.name });
  }
}

/** Gathers a batch from short runs of cells, so that a library's strings and arrays are dropped while still young. */
export class BatchBuilder<Field> {
  rows = 0;
  private readonly runs: KeyColumn[][];

  constructor(
    private readonly bindings: readonly Binding<Field>[],
    private readonly options: ReadOptions,
    private readonly places: Places,
  ) {
    this.runs = bindings.map(() => []);
  }

  add(rows: number, cellsOf: (field: Field) => AnyCells): void {
    if (rows === 0) return;
    const { columns, keepMissing } = this.options;
    for (const [index, binding] of this.bindings.entries()) {
      const request = columns[index];
      const cells = 'field' in binding ? along(cellsOf(binding.field), binding.path) : repeated(binding.constant, rows);
      this.runs[index].push(columnOf(cells, request, keepMissing, (row) => placeIn(this.places, this.rows + row)));
    }
    this.rows += rows;
  }

  /** The batch, unless it has no rows. */
  *finish(): Iterable<FileBatch> {
    const { rows, places } = this;
    if (rows > 0) yield { rows, columns: this.runs.map(concatenate), places, placeOf: (row) => placeIn(places, row) };
  }
}
