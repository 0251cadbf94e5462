// The dictionaries of the last split that this thread read. The next one is likely to point into the same ones.
import type { Vector } from './vector.js';

/** They are let go when no split has followed for this long. */
const KEEP_MILLISECONDS = 2000;

let kept = new Map<string, Vector>();
let timer: NodeJS.Timeout | undefined;

/** A name for something that a planner found, which no other plan in this process gives to anything. */
export function uniqueName(): string {
  return `${process.hrtime.bigint()}:${Math.random()}`;
}

export class Dictionaries {
  private readonly used = new Map<string, Vector>();

  get<Entries extends Vector>(name: string, decode: () => Entries): Entries {
    const entries = this.used.get(name) ?? kept.get(name) ?? decode();
    this.used.set(name, entries);
    return entries as Entries;
  }

  /** Ends a split. */
  keep(): void {
    kept = this.used;
    clearTimeout(timer);
    if (kept.size > 0) timer = setTimeout(() => kept.clear(), KEEP_MILLISECONDS).unref();
  }
}
