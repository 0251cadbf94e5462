// A long row group or an Arrow file is read in many splits, which all point into the same dictionaries. So a thread keeps
// those of its last split for as long as their input is open.
import type { Vector } from '../../../columns/vector.js';

/** Stands for one open input on every thread. Plain data. */
export interface InputScope {
  id: number;
  /** Shared memory, whose one word is 1 once the input is closed. */
  isClosed: Int32Array;
}

/** Node has had this since version 16, and the language since 2024. */
const { waitAsync } = Atomics as unknown as {
  waitAsync(array: Int32Array, index: number, value: number): { value: unknown };
};

let opened = 0;
/** By an open input's id. */
const kept = new Map<number, Map<string, Vector>>();

export function openScope(): InputScope {
  return { id: opened++, isClosed: new Int32Array(new SharedArrayBuffer(4)) };
}

export function closeScope({ isClosed }: InputScope): void {
  Atomics.store(isClosed, 0, 1);
  Atomics.notify(isClosed, 0);
}

/** The dictionaries of one split, by names that are unique in its input. */
export class Dictionaries {
  private readonly used = new Map<string, Vector>();

  constructor(private readonly scope: InputScope | undefined) {}

  get<Entries extends Vector>(name: string, decode: () => Entries): Entries {
    const entries = this.used.get(name) ?? (this.scope && kept.get(this.scope.id)?.get(name)) ?? decode();
    this.used.set(name, entries);
    return entries as Entries;
  }

  /** Ends the split. */
  keep(): void {
    if (!this.scope || this.used.size === 0) return;
    const { id, isClosed } = this.scope;
    if (!kept.has(id)) void Promise.resolve(waitAsync(isClosed, 0, 0).value).then(() => kept.delete(id));
    kept.set(id, this.used);
  }
}
