// Finds the rows of a joined input by their keys, on any thread: see assembly/join.

import { RanksumError } from '../../errors.js';
import { sharedMemory, type WasmMemory } from '../instantiate.js';
import { after, Kernel } from '../kernel.js';
import { type JoinKernels, joinWasm } from '../wasm/join.js';
import type { Keys } from './column.js';
import { eachPacked, keyKernel, loadKeys, type PackedKeys, spell } from './packed.js';

/** What another thread needs to use an index. */
export interface SharedIndex {
  memory: WasmMemory;
  lanes: number;
}

/** A window of keys, with the row of its first and the address of its entries. */
export interface KeyRun extends PackedKeys {
  row: number;
  entries: number;
}

/** Where a run's entries lie once it has been inserted. */
type RunPlace = Omit<KeyRun, 'records'> & { end: number };

const ROW_BYTES = 4;
const SLOT_BYTES = 8;
const SLOTS_PER_KEY = 1.6;
/** A window has about a megabyte of text, and a little more for each key. */
const MOST_WINDOW_BYTES = 2 ** 21;
const MOST_BYTES = 2 ** 32 - 2 ** 26;

/**
 * Memory holds the kernel's variables, a flag for each lane, the lanes, the slots and then the entries. A call takes a lane
 * for its block, its rows and its records. Pages that are never touched cost nothing.
 */
const [FLAGS, LANES] = [1024, 4096];
const MOST_LANES = 64;
const [ROWS, RECORDS, LANE_BYTES] = [4096, 2 ** 20, 2 ** 20 + MOST_WINDOW_BYTES + 4096];

/** Visits a column's keys a window at a time. The records hold only during the visit. */
export function eachKeyWindow(keys: Keys, visit: (keys: PackedKeys, row: number) => void): void {
  eachPacked(keys, ({ u8 }, { start, end, count }, row) => {
    if (end - start > MOST_WINDOW_BYTES) throw new RanksumError('LIMIT_EXCEEDED', 'a key is longer than 1 MiB');
    visit({ records: u8.subarray(start, end), count }, row);
  });
}

const entryBytes = (records: Uint8Array, count: number): number => records.length + ROW_BYTES * count;

/** The memory that these keys take in an index. */
export function indexBytes({ records, count }: PackedKeys): number {
  return entryBytes(records, count) + count * SLOT_BYTES * SLOTS_PER_KEY;
}

/** An empty index with room for the windows, and each window as a run for `insert`. */
export function createIndex(windows: readonly PackedKeys[], threads: number): [KeyIndex, KeyRun[]] {
  const lanes = Math.min(threads + 1, MOST_LANES);
  const slots = LANES + lanes * LANE_BYTES;
  const slotCount = Math.ceil(SLOTS_PER_KEY * windows.reduce((sum, { count }) => sum + count, 0)) + 1;
  let [row, end] = [0, after(slots, SLOT_BYTES * slotCount)];
  const runs = windows.map((window): KeyRun => {
    const run = { ...window, row, entries: end };
    row += window.count;
    end = after(end, entryBytes(window.records, window.count));
    return run;
  });
  if (end > MOST_BYTES) throw new RanksumError('LIMIT_EXCEEDED', `${row} keys fill the 4 GB that one join can hold`);
  const places = runs.map(({ records, ...run }) => ({ ...run, end: run.entries + entryBytes(records, run.count) }));
  const index = new KeyIndex({ memory: sharedMemory(end + 64), lanes }, places);
  index.kernel.wasm.create(Math.random() * 2 ** 32, slots, slotCount);
  return [index, runs];
}

/** Every run is inserted, by any threads and in any order, before any key is sought. */
export class KeyIndex {
  readonly kernel: Kernel<JoinKernels>;
  readonly #flags: Int32Array;

  /** Only the thread that created the index knows its `runs`, which `firstRows` and `keyAt` need. */
  constructor(
    readonly shared: SharedIndex,
    private readonly runs: readonly RunPlace[] = [],
  ) {
    this.kernel = new Kernel(joinWasm, LANES, shared.memory);
    this.#flags = new Int32Array(shared.memory.buffer, FLAGS, shared.lanes);
  }

  #withLane<Result>(use: (lane: number) => Result): Result {
    const flags = this.#flags;
    let lane = 0;
    while (Atomics.compareExchange(flags, lane, 0, 1) !== 0) lane = (lane + 1) % flags.length;
    try {
      return use(LANES + lane * LANE_BYTES);
    } finally {
      Atomics.store(flags, lane, 0);
    }
  }

  #find(records: number, gap: number, lane: number, rows: Uint32Array): void {
    this.kernel.wasm.find(records, rows.length, gap, lane + ROWS, lane);
    this.kernel.read(lane + ROWS, rows);
  }

  /** Gives how many of the keys were there already. */
  insert({ records, count, row, entries }: KeyRun): number {
    const { kernel } = this;
    return this.#withLane((lane) =>
      kernel.wasm.insert(kernel.write(records, lane + RECORDS), count, row, entries, lane),
    );
  }

  /** Each key's first row, or NOT_FOUND. */
  find(column: Keys): Uint32Array {
    const rows = new Uint32Array(column.length);
    this.#withLane((lane) =>
      eachKeyWindow(column, ({ records, count }, row) =>
        this.#find(this.kernel.write(records, lane + RECORDS), 0, lane, rows.subarray(row, row + count)),
      ),
    );
    return rows;
  }

  /** For each of the index's own rows, the first with its key. */
  firstRows(): Uint32Array {
    const rows = new Uint32Array(this.runs.reduce((sum, { count }) => sum + count, 0));
    for (const { entries, count, row } of this.runs)
      this.#withLane((lane) => this.#find(entries + ROW_BYTES, ROW_BYTES, lane, rows.subarray(row, row + count)));
    return rows;
  }

  keyAt(row: number): Uint8Array {
    const { entries, end, count, row: first } = this.runs.findLast((run) => run.row <= row) as RunPlace;
    const records = this.kernel.u8.subarray(entries + ROW_BYTES, end);
    const { bytes, offsets } = keyKernel.use((kernel) =>
      spell(kernel, loadKeys(kernel, { records, count }), ROW_BYTES),
    );
    return bytes.subarray(offsets[row - first], offsets[row - first + 1]);
  }
}
