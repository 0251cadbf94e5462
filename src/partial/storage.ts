import { option, RanksumError } from '../errors.js';
import { kindOf } from '../state/kinds.js';
import { addFootprints, type Footprint, type Spill } from '../state/state.js';
import type { Work } from '../work.js';
import type { Recipe } from './recipe.js';
import { footprintOf, type Tally } from './tally.js';

/** A file that states spill to. Jobs that have merged share it, and the last to let go closes it. */
export interface SpillFile {
  write: Spill;
  hold(): void;
  release(): void;
}

/** The room that a platform gives a job. */
export interface Room {
  /** The limit where the caller sets none. */
  memory: number;
  /** What objects and strings may take, whatever the limit. */
  heap: number;
  /** Absent where there is no disk. */
  openSpillFile?(folder: string | undefined): SpillFile;
}

/** A tally with the recipe that it was made by. */
export type Held = readonly [Tally, Recipe];

/** Sorting rows takes as much again, and their garbage lingers. */
const MOVABLE_SHARE = 0.25;
const FIXED_SHARE = 0.8;
/** However low the limit, runs shorter than this would only cost memory. */
const LEAST_BYTES = 2 ** 16;
/** This much of the index of what has spilled goes uncounted, so that even a tiny limit can spill. */
const FREE_INDEX_BYTES = 16 * 2 ** 20;

function megabytes(bytes: number): string {
  return `${Number((bytes / 2 ** 20).toPrecision(3))} MB`;
}

/** Keeps a job's tallies within its memory limit, and owns what they have on disk. */
export class Storage {
  readonly limit: number;
  readonly #room: Room;
  readonly #folder: string | undefined;
  readonly #files = new Set<SpillFile>();
  #writing: SpillFile | undefined;

  constructor({ memoryLimit, tempDir }: { memoryLimit?: number; tempDir?: string }, room: Room) {
    this.limit = memoryLimit ?? room.memory;
    this.#room = room;
    this.#folder = tempDir;
  }

  readonly #spill: Spill = (values) => {
    const file = this.#writing ?? this.#room.openSpillFile?.(this.#folder);
    if (!file) {
      const remedy = `raise ${option('memoryLimit')}, or use ${option('mode', 'sketch')}`;
      const reason = `the rows outgrow the memory limit of ${megabytes(this.limit)}, and the core has no disk: ${remedy}`;
      throw new RanksumError('LIMIT_EXCEEDED', reason, { option: 'memoryLimit' });
    }
    this.#hold(file);
    // A file whose write fails is not written to again.
    this.#writing = undefined;
    const spilled = file.write(values);
    this.#writing = file;
    return spilled;
  };

  #hold(file: SpillFile): void {
    if (!this.#files.has(file)) file.hold();
    this.#files.add(file);
  }

  /** Keeps open the files that another job's states are in. */
  share(other: Storage): void {
    for (const file of other.#files) this.#hold(file);
  }

  /** The bytes that the tallies leave of the limit. */
  free(held: readonly Held[]): number {
    const { movable, fixed, heap } = this.#footprint(held);
    return this.limit - movable - fixed - heap;
  }

  #footprint(held: readonly Held[]): Footprint {
    const footprint = addFootprints(held.map(([tally, recipe]) => footprintOf(tally, recipe)));
    if (this.#files.size > 0) footprint.fixed = Math.max(0, footprint.fixed - FREE_INDEX_BYTES);
    return footprint;
  }

  /** See `StateKind.tidy`. */
  *tidy(held: readonly Held[], thoroughly: boolean): Work {
    for (const [{ states }, recipe] of held) {
      for (const [index, spec] of recipe.states.entries()) {
        const { tidy } = kindOf(spec);
        if (tidy) yield* tidy(states[index], spec, this.#files.size > 0 ? this.#spill : undefined, thoroughly);
      }
    }
  }

  /** Spills the tallies if they have outgrown the limit, and throws if that is not enough. */
  *enforce(held: readonly Held[]): Work {
    let footprint = this.#footprint(held);
    const room = (this.limit - footprint.fixed - footprint.heap) * MOVABLE_SHARE;
    if (!this.#overflows(footprint) && footprint.movable > Math.max(LEAST_BYTES, room)) {
      for (const [{ states }, recipe] of held) {
        for (const [index, spec] of recipe.states.entries()) {
          const { spill } = kindOf(spec);
          if (spill) yield* spill(states[index], spec, this.#spill);
        }
      }
      footprint = this.#footprint(held);
    }
    if (this.#overflows(footprint)) throw this.#refusal(footprint, held);
  }

  #overflows({ fixed, heap }: Footprint): boolean {
    return fixed + heap > Math.max(LEAST_BYTES, this.limit * FIXED_SHARE) || heap > this.#room.heap;
  }

  #refusal({ fixed, heap }: Footprint, held: readonly Held[]): RanksumError {
    const pastHeap = heap > this.#room.heap;
    const limit = pastHeap ? "half of Node's heap" : `the memory limit of ${megabytes(this.limit)}`;
    const has = (test: (recipe: Recipe) => boolean): boolean => held.some(([, recipe]) => test(recipe));
    const remedies = [
      pastHeap ? 'raise --max-old-space-size' : `raise ${option('memoryLimit')}`,
      has(({ states }) => states.some((spec) => 'bins' in spec && spec.of === 'scores')) &&
        `lower ${option('sketchBins')}`,
      has(({ folds }) => folds > 1) && `lower ${option('folds')}`,
      has(({ crosses }) => crosses.length > 0) && 'use fewer slices',
    ];
    const reason = `state that cannot spill has reached ${megabytes(fixed + heap)}, too much for ${limit}`;
    const remedy = remedies.filter(Boolean).join(', or ');
    return new RanksumError('LIMIT_EXCEEDED', `${reason}: ${remedy}`, { option: 'memoryLimit' });
  }

  dispose(): void {
    for (const file of this.#files) file.release();
    this.#files.clear();
    this.#writing = undefined;
  }
}
