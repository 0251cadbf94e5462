import { truncated } from '../../errors.js';
import { heap, kernel, LEVELS_AT, RUNS_AT, VALUES_AT, WINDOW_VALUES, words } from './memory.js';

const STATE = RUNS_AT / 4;

/** A reader of levels, dictionary codes or booleans. Its fields are those of assembly/parquet/runs.ts. */
export class Runs {
  constructor(
    private next: number,
    private readonly end: number,
    private readonly width: number,
    private left = 0,
    private packed = 0,
    private value = 0,
  ) {
    if (width > 32) throw truncated('its dictionary codes are too wide');
  }

  /** Bits with no header, as plain booleans are stored. */
  static ofBits(at: number, end: number): Runs {
    return new Runs(end, end, 1, Math.min(8 * (end - at), 2 ** 31), at);
  }

  static ofZeros(): Runs {
    return new Runs(0, 0, 0, 2 ** 31);
  }

  private resume(): void {
    words[STATE] = this.next;
    words[STATE + 1] = this.end;
    words[STATE + 2] = this.width;
    words[STATE + 3] = this.left;
    words[STATE + 4] = this.packed;
    words[STATE + 5] = this.value;
  }

  private pause(): void {
    this.next = words[STATE];
    this.left = words[STATE + 3];
    this.packed = words[STATE + 4];
    this.value = words[STATE + 5];
  }

  private read(count: number, to: number): Int32Array {
    this.resume();
    if (!kernel.readRuns(RUNS_AT, count, to)) throw truncated('a page has fewer values than it says');
    this.pause();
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
    this.resume();
    const passed = kernel.passRun(RUNS_AT, count, level) === 1;
    this.pause();
    return passed;
  }

  /** How many of the next `count` levels are `level`, without moving on. */
  countAhead(count: number, level: number): number {
    const ahead = new Runs(this.next, this.end, this.width, this.left, this.packed, this.value);
    let equal = 0;
    for (let left = count; left > 0; left -= WINDOW_VALUES) {
      const length = ahead.read(Math.min(left, WINDOW_VALUES), LEVELS_AT).length;
      equal += kernel.countEqual(LEVELS_AT, length, level);
    }
    return equal;
  }
}
