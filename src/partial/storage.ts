import { option, RanksumError } from '../errors.js';
import { addFootprints, type Footprint, type Spill } from '../state/state.js';
import type { Work } from '../work.js';
import { type Held, listStates, measureTally, settleTally } from './tally.js';

/** A file that states spill to. Merged jobs share it, and the last one to release it closes it. */
export interface SpillFile {
  write: Spill;
  hold(): void;
  release(): void;
}

/** The memory and disk that a platform gives a job. */
export interface Room {
  /** The limit where the caller sets none. */
  memory: number;
  /** What objects and strings may take, whatever the limit. */
  heap: number;
  /** Collects garbage if the process has passed this limit. It may be called very often. */
  collectPast?(limit: number): void;
  /** Frees the memory of the threads that have no task. */
  dismissWorkers?(): void;
  /** Absent where there is no disk. */
  openSpillFile?(folder: string | undefined): SpillFile;
}

const FIXED_SHARE = 0.8;
/** Workers may take half of the limit, so state that cannot spill must leave them that. */
const CROWDED_SHARE = 0.5;
/** However low the limit, runs shorter than this would only cost memory. */
const LEAST_BYTES = 2 ** 16;
/** This much of the index of spilled data is not counted, so that a job can spill even under a tiny limit. */
const FREE_INDEX_BYTES = 16 * 2 ** 20;

/**
 * The bytes of the limit that a byte of rows takes up. It counts twice for the garbage that it leaves, and twice more
 * while it is sorted. Each cross holds the rows again, and only one such copy is sorted at a time.
 */
function costOfRows(held: readonly Held[]): number {
  return 2 + 2 / (1 + Math.min(...held.map(([, { crosses }]) => crosses.length)));
}

function megabytes(bytes: number): string {
  const count = bytes / 2 ** 20;
  return `${count < 100 ? Number(count.toPrecision(3)) : Math.round(count)} MB`;
}

/** Keeps a job's tallies within its memory limit, and owns what they have on disk. */
export class Storage {
  readonly limit: number;
  /** Whether state that cannot spill has left no room for workers, so that the job must go on without them. */
  isCrowded = false;
  readonly #room: Room;
  readonly #folder: string | undefined;
  readonly #files = new Set<SpillFile>();
  #writing: SpillFile | undefined;

  constructor({ memoryLimit, tempDir }: { memoryLimit?: number; tempDir?: string }, room: Room) {
    this.limit = memoryLimit ?? room.memory;
    this.#room = room;
    this.#folder = tempDir;
  }

  /** Gives back the memory that the job does not need, if it is short of it. */
  readonly collect = (): void => {
    if (this.isCrowded) this.#room.dismissWorkers?.();
    this.#room.collectPast?.(this.limit);
  };

  readonly spill: Spill = (values) => {
    const file = this.#writing ?? this.#room.openSpillFile?.(this.#folder);
    if (!file) {
      const remedy = `raise ${option('memoryLimit')} or, for bounds on AUC and AP, use ${option('mode', 'sketch')}`;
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

  /** The bytes that the tallies and their result leave of the limit. It throws if those two do not fit. */
  free(held: readonly Held[], resultBytes: number): number {
    const { movable, fixed, heap } = this.#measure(held, resultBytes);
    return this.limit - movable - fixed - heap;
  }

  /** It throws if what cannot spill does not fit. */
  #measure(held: readonly Held[], resultBytes: number): Footprint {
    const footprint = addFootprints(held.map(([tally, recipe]) => measureTally(tally, recipe)));
    footprint.heap += resultBytes;
    if (this.#files.size > 0) footprint.fixed = Math.max(0, footprint.fixed - FREE_INDEX_BYTES);
    const staying = footprint.fixed + footprint.heap;
    this.isCrowded = staying > this.limit * CROWDED_SHARE;
    if (staying > Math.max(LEAST_BYTES, this.limit * FIXED_SHARE) || footprint.heap > this.#room.heap)
      throw this.#refusal(footprint, held);
    return footprint;
  }

  /** See `StateKind.tidy`. */
  *tidy(held: readonly Held[], thoroughly: boolean): Work {
    for (const [{ tidy }, data, spec] of held.flatMap((own) => listStates(...own)))
      if (tidy) yield* tidy(data, spec, this.#files.size > 0 ? this.spill : undefined, thoroughly);
  }

  /** Spills the tallies if they have outgrown the limit, and throws if that is not enough. */
  *enforce(held: readonly Held[], resultBytes = 0): Work {
    const mustSpill = (): boolean => {
      const { movable, fixed, heap } = this.#measure(held, resultBytes);
      this.collect();
      const left = this.limit - fixed - heap;
      // The result is built beside the rows, but only once they have been sorted.
      return movable > Math.max(LEAST_BYTES, Math.min((left + resultBytes) / costOfRows(held), left * FIXED_SHARE));
    };
    if (!mustSpill()) return;
    // Freeing the buffers of waiting rows may be enough.
    for (const [tally, recipe] of held) settleTally(tally, recipe);
    if (!mustSpill()) return;
    for (const [{ spill }, data, spec] of held.flatMap((own) => listStates(...own)))
      if (spill) yield* spill(data, spec, this.spill);
    this.#measure(held, resultBytes);
  }

  #refusal({ fixed, heap }: Footprint, held: readonly Held[]): RanksumError {
    const pastHeap = heap > this.#room.heap;
    const limit = pastHeap
      ? "half of Node's heap"
      : `${100 * FIXED_SHARE}% of the memory limit of ${megabytes(this.limit)}`;
    const recipes = held.map(([, recipe]) => recipe);
    const hasSketches = recipes.some(({ states }) => states.some((spec) => 'bins' in spec && spec.of === 'scores'));
    const remedies = [
      pastHeap ? 'raise --max-old-space-size' : `raise ${option('memoryLimit')}`,
      // Fewer bins would not shrink a sketch's objects.
      hasSketches && fixed > heap && !pastHeap && `lower ${option('sketchBins')}`,
      recipes.some(({ folds }) => folds > 1) && `lower ${option('folds')}`,
      recipes.some(({ crosses }) => crosses.length > 0) && 'use fewer slices',
    ];
    const size = megabytes(pastHeap ? heap : fixed + heap);
    const reason = `the result and the state that cannot spill need ${size} so far, which is over ${limit}`;
    const remedy = remedies.filter(Boolean).join(', or ');
    return new RanksumError('LIMIT_EXCEEDED', `${reason}: ${remedy}`, pastHeap ? {} : { option: 'memoryLimit' });
  }

  dispose(): void {
    for (const file of this.#files) file.release();
    this.#files.clear();
    this.#writing = undefined;
  }
}
