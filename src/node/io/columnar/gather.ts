import { select, withoutSpark } from '../../../columns/nested.js';
import { oncePerDictionary } from '../../../columns/parse/cells.js';
import type { PathStep } from '../../../columns/paths.js';
import type { ColumnRequest } from '../../../columns/request.js';
import { isFlat, isPlainNumbers, numberStore, type Store, type Vector } from '../../../columns/vector.js';
import type { Scratch } from '../scratch.js';
import { Joiner } from './join.js';

/** Labels that point into a dictionary of small whole numbers or booleans, with that dictionary as bytes. */
function narrowLabels(vector: Vector): Vector {
  const { store } = vector;
  if (store.kind !== 'numbers' || !store.isDictionary || store.length > 256) return vector;
  const narrow = (): Store => {
    const doubles = Float64Array.from(store.values as ArrayLike<number | bigint>, Number);
    const isWhole = isPlainNumbers(store) || store.meaning.as === 'boolean';
    const fits = isWhole && doubles.every((value) => value === (value & 255));
    return fits ? { ...numberStore(new Uint8Array(doubles)), isDictionary: true } : store;
  };
  return { ...vector, store: oncePerDictionary(store, 'bytes', narrow) };
}

/** Gathers one column of one batch into as few vectors as it can. */
export class ColumnGatherer {
  private readonly vectors: Vector[] = [];
  private joiner: Joiner | undefined;

  constructor(
    private readonly role: ColumnRequest['role'],
    private readonly path: readonly PathStep[],
    private rowsLeft: number,
    private readonly scratch: Scratch | undefined,
    private readonly slab?: Scratch,
  ) {}

  add(whole: Vector, isLent: boolean): void {
    const selected = withoutSpark(select(whole, this.path));
    const vector = this.role === 'label' ? narrowLabels(selected) : selected;
    const isAll = this.joiner === undefined && vector.length === this.rowsLeft;
    if (isFlat(vector) && (isLent || !isAll)) {
      if (!this.joiner?.accepts(vector)) this.finish();
      this.joiner ??= new Joiner(
        this.rowsLeft,
        this.role !== 'slice' && this.role !== 'condition' && isPlainNumbers(vector.store),
        this.scratch,
        this.slab,
      );
      this.joiner.add(vector);
    } else {
      this.finish().push(vector);
    }
    this.rowsLeft -= vector.length;
  }

  finish(): Vector[] {
    if (this.joiner) this.vectors.push(this.joiner.finish());
    this.joiner = undefined;
    return this.vectors;
  }
}
