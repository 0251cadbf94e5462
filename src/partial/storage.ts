import { tmpdir, totalmem } from 'node:os';
import { getHeapStatistics } from 'node:v8';
import { RanksumError } from '../errors.js';
import { SpillFile } from '../node/spill.js';
import { type KeepPage, settle } from '../state/histogram.js';
import type { Work } from '../work.js';
import { addFootprints, type Footprint, keysFootprint, talliesFootprint } from './footprint.js';
import type { Needs } from './needs.js';
import { type Partial, talliesOf } from './partial.js';

/** Sorting rows takes as much again, and their garbage lingers. */
const MOVABLE_SHARE = 0.3;
const FIXED_SHARE = 0.8;
/** However low the limit, runs shorter than this would only cost memory. */
const LEAST_MOVABLE_BYTES = 2 ** 16;
/** Rows are folded into their sketches this often, which is as fast as any larger batch. */
const SKETCH_MOVABLE_BYTES = 32 * 2 ** 20;
const NOTHING: Footprint = { movable: 0, fixed: 0, heap: 0 };

let machine: { memory: number; heap: number } | undefined;

function machineLimits(): { memory: number; heap: number } {
  machine ??= {
    memory: Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2,
    heap: getHeapStatistics().heap_size_limit / 2,
  };
  return machine;
}

function megabytes(bytes: number): string {
  return `${Number((bytes / 2 ** 20).toPrecision(3))} MB`;
}

/** Keeps a job's partials within its memory limit, and owns what they have on disk. */
export class Storage {
  readonly limit: number;
  readonly #folder: string | undefined;
  readonly #files = new Set<SpillFile>();
  #writing: SpillFile | undefined;
  #spilled = false;
  /** Never less than the tallies' true footprint, which takes a walk over every slice to find. */
  #estimate = NOTHING;

  constructor({ memoryLimit, tempDir }: { memoryLimit?: number; tempDir?: string }) {
    this.limit = memoryLimit ?? machineLimits().memory;
    this.#folder = tempDir;
  }

  /** Once anything has spilled, every new page does. */
  readonly keep: KeepPage = (page) => {
    if (!this.#spilled) return page;
    const file = this.#writing ?? new SpillFile(this.#folder ?? tmpdir());
    this.#hold(file);
    // A file whose write fails is not written to again.
    this.#writing = undefined;
    const spilled = file.write(page);
    this.#writing = file;
    return spilled;
  };

  #hold(file: SpillFile): void {
    if (!this.#files.has(file)) file.hold();
    this.#files.add(file);
  }

  /** Keeps open the files that another job's pages are in. */
  share(other: Storage): void {
    for (const file of other.#files) this.#hold(file);
    this.#spilled ||= other.#spilled;
  }

  count(added: Footprint): void {
    this.#estimate = addFootprints(this.#estimate, added);
  }

  #movableLimit({ fixed, heap }: Footprint, needs: Needs): number {
    const limit = Math.max(LEAST_MOVABLE_BYTES, (this.limit - fixed - heap) * MOVABLE_SHARE);
    return needs.sketchBins === undefined ? limit : Math.min(limit, SKETCH_MOVABLE_BYTES + fixed);
  }

  #overflows({ fixed, heap }: Footprint): boolean {
    return fixed + heap > Math.max(LEAST_MOVABLE_BYTES, this.limit * FIXED_SHARE) || heap > machineLimits().heap;
  }

  /** Spills or folds the job's partials, which share their group keys, if they have outgrown the limit. */
  *enforce(partials: readonly Partial[], needs: Needs): Work {
    const keys = keysFootprint(partials[0]);
    const total = (): Footprint => addFootprints(keys, this.#estimate);
    const recount = (): void => {
      this.#estimate = addFootprints(...partials.map(talliesFootprint));
    };
    if (total().movable <= this.#movableLimit(total(), needs) && !this.#overflows(total())) return;
    recount();
    // Moving a little early keeps the walks rare.
    if (total().movable > 0.75 * this.#movableLimit(total(), needs)) {
      yield* this.#move(partials, needs);
      recount();
    }
    if (this.#overflows(total())) throw this.#refusal(total(), needs);
  }

  *#move(partials: readonly Partial[], needs: Needs): Work {
    this.#spilled ||= needs.sketchBins === undefined;
    for (const histogram of partials.flatMap(talliesOf).flatMap((tally) => tally.histograms)) {
      histogram.runs = histogram.runs.map(({ pages, masses }) => ({
        masses,
        pages: pages.every((page) => 'load' in page)
          ? pages
          : pages.map((page) => ('load' in page ? page : this.keep(page))),
      }));
      yield* settle(histogram, needs.sketchBins, this.keep);
    }
  }

  #refusal({ fixed, heap }: Footprint, needs: Needs): RanksumError {
    const pastHeap = heap > machineLimits().heap;
    const limit = pastHeap ? "half of Node's heap" : `the memory limit of ${megabytes(this.limit)}`;
    const remedies = [
      pastHeap ? 'raise --max-old-space-size' : 'raise memoryLimit',
      needs.groups && 'leave out the per-group metrics, which keep every row',
      needs.sketchBins !== undefined && 'lower sketchBins',
      needs.crosses.length > 0 && 'use fewer slices',
    ];
    const reason = `state that cannot spill has reached ${megabytes(fixed + heap)}, too much for ${limit}`;
    return new RanksumError('LIMIT_EXCEEDED', `${reason}: ${remedies.filter(Boolean).join(', or ')}`);
  }

  dispose(): void {
    for (const file of this.#files) file.release();
    this.#files.clear();
    this.#writing = undefined;
  }
}
