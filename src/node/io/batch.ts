import { concatenate } from '../../columns/concatenate.js';
import { select } from '../../columns/nested.js';
import { parse } from '../../columns/parse/index.js';
import { repeated, type Vector } from '../../columns/vector.js';
import { type Places, placeIn } from './places.js';
import type { Binding, FileBatch, ReadOptions } from './types.js';

/** Gathers a batch from short runs of cells, so that a library's strings and arrays are dropped while still young. */
export class BatchBuilder<Field> {
  rows = 0;
  private readonly runs: Vector[][];

  constructor(
    private readonly bindings: readonly Binding<Field>[],
    private readonly options: ReadOptions,
    private readonly places: Places,
  ) {
    this.runs = bindings.map(() => []);
  }

  add(rows: number, readField: (field: Field) => Vector): void {
    if (rows === 0) return;
    for (const [index, binding] of this.bindings.entries()) {
      const cells =
        'field' in binding ? select(readField(binding.field), binding.path ?? []) : repeated(binding.constant, rows);
      const request = this.options.columns[index];
      this.runs[index].push(parse(cells, 'isRank' in binding ? { ...request, isRank: true } : request));
    }
    this.rows += rows;
  }

  /** The batch, unless it has no rows. */
  *finish(): Iterable<FileBatch> {
    const { rows, places } = this;
    if (rows > 0) yield { rows, columns: this.runs.map(concatenate), places, placeOf: (row) => placeIn(places, row) };
  }
}
