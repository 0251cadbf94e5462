import { truncated } from '../../errors.js';
import { heap, kernel, LEVELS_AT, RUNS_AT, VALUES_AT, WINDOW_VALUES, words } from './memory.js';

const STATE = RUNS_AT / 4;

/** A reader of levels, dictionary codes or booleans. */
export class Runs {
  /** How far it has come, as the fields of `Runs` in assembly/parquet/runs.ts. */
  private state: number[];

  constructor(at: number, end: number, width: number, left = 0, packed = 0) {
    this.state = [at, end, width, left, packed, 0];
    if (width > 32) throw truncated('its dictionary codes are too wide');
  }

  /** Bits with no header, as plain booleans are stored. */
  static ofBits(at: number, end: number): Runs {
    return new Runs(end, end, 1, Math.min(8 * (end - at), 2 ** 31), at);
  }

  static ofZeros(): Runs {
    return new Runs(0, 0, 0, 2 ** 31);
  }

  /** Calls a kernel that goes on from where the last call paused. */
  private resume(run: typeof kernel.readRuns, count: number, argument: number): boolean {
    const { state } = this;
    words.set(state, STATE);
    const isDone = run(RUNS_AT, count, argument) === 1;
    for (let field = 0; field < state.length; field++) state[field] = words[STATE + field];
    return isDone;
  }

  private read(count: number, to: number): Int32Array {
    if (!this.resume(kernel.readRuns, count, to)) throw truncated('a page has fewer values than it says');
    return new Int32Array(heap.buffer, to, count);
  }

  /** Lends the next codes into a dictionary of this many entries. Levels that were lent stay valid. */
  codes(count: number, entries: number): Int32Array {
    const codes = this.read(count, VALUES_AT);
    if (count > 0 && kernel.largest(VALUES_AT, count) >>> 0 >= entries) {
      throw truncated('a value is not in its dictionary');
    }
    return codes;
  }

  /** Reads the next levels, and counts those that are the highest. */
  private readLevels(count: number, highest: number): number {
    this.read(count, LEVELS_AT);
    if (kernel.largest(LEVELS_AT, count) >>> 0 > highest) throw truncated('a value is nested deeper than its column');
    return kernel.countEqual(LEVELS_AT, count, highest);
  }

  /** Fills an array with the next levels, and counts those that are the highest. */
  levels(into: Uint8Array, highest: number): number {
    const { length } = into;
    if (this.pass(length, highest)) return into.fill(highest).length;
    const full = this.readLevels(length, highest);
    kernel.narrowLevels(LEVELS_AT, length);
    into.set(heap.subarray(LEVELS_AT, LEVELS_AT + length));
    return full;
  }

  /** Reads the next definition levels as picks of the values that are stored. It makes none where nothing is null. */
  picks(count: number, highest: number): { picks?: Int32Array; full: number } {
    if (this.pass(count, highest)) return { full: count };
    const full = this.readLevels(count, highest);
    if (full === count) return { full };
    kernel.picksOfLevels(LEVELS_AT, count, highest);
    return { picks: new Int32Array(heap.buffer, LEVELS_AT, count).slice(), full };
  }

  /** Moves past the next levels if one run says that they are all `level`, as it does where nothing is null. */
  private pass(count: number, level: number): boolean {
    return this.resume(kernel.passRun, count, level);
  }

  /** How many of the next `count` levels are `level`, without moving on. */
  countAhead(count: number, level: number): number {
    const before = [...this.state];
    let equal = 0;
    for (let left = count; left > 0; left -= WINDOW_VALUES) {
      const length = this.read(Math.min(left, WINDOW_VALUES), LEVELS_AT).length;
      equal += kernel.countEqual(LEVELS_AT, length, level);
    }
    this.state = before;
    return equal;
  }
}
