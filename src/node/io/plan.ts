// Cuts a job's inputs into splits, one input after another.
import type { Readable } from 'node:stream';
import { option } from '../../errors.js';
import type { Note } from '../../results.js';
import { bytesOf } from './extent.js';
import { fileError } from './file-error.js';
import { detectFormat, SIGNATURE_BYTES } from './format.js';
import { type Input, listInputs } from './inputs.js';
import type { JsonPlanner } from './jsonl/index.js';
import { openSource } from './open.js';
import { checkFolderTimes, type Skips, withoutSkipped } from './partitions.js';
import { FORMATS, hasRoom, joinParts, type Split, type SplitPart } from './split.js';
import { asUtf8, resolveEncoding } from './text/encoding.js';
import type { Parts, ReadOptions } from './types.js';

export type { Skips };

export interface SplitPlan {
  /** Undefined where an input is a pipe. */
  totalBytes: number | undefined;
  /** For one pass. Nothing is opened or read before it is pulled. */
  splits: AsyncIterable<Split>;
  notes: Note[];
  /** The inputs that have had rows so far. */
  inputs: Set<Input>;
}

/** Whether a part of a text file has no row: a few blank lines below a header, or an empty JSON array. */
function isBlank(part: SplitPart): boolean {
  return 'stop' in part && part.data.length <= 256 && /^[\s,;[\]]*$/.test(bytesOf(part.data).toString('latin1'));
}

class Planner {
  readonly withRows = new Set<Input>();
  /** Those of the input that is open. */
  private readonly streams: Readable[] = [];
  private readonly encoding: string;
  private json: JsonPlanner | undefined;

  constructor(private readonly options: ReadOptions) {
    this.encoding = resolveEncoding(options.encoding);
  }

  async open(input: Input): Promise<Parts<SplitPart>> {
    const { options, encoding } = this;
    const source = await openSource(input, this.streams);
    const format = detectFormat(input.name, await source.peek(SIGNATURE_BYTES), options.format, encoding);
    if (format === 'parquet' || format === 'arrow' || format === 'npy')
      return (await FORMATS[format]()).plan(source, input, options);
    const text = await asUtf8(source, encoding);
    if (format !== 'jsonl') return (await FORMATS.csv()).plan(text, input, options);
    const nested = options.ranking && (await (await FORMATS.nested()).plan(text, input, options));
    if (nested) return nested;
    this.json ??= new (await FORMATS.jsonl()).JsonPlanner(options);
    return this.json.plan(text, input);
  }

  closeInput(): void {
    for (const stream of this.streams.splice(0)) stream.destroy();
  }

  /** Short row groups and record batches are joined into one split, also across files. */
  async *cut(inputs: Input[]): AsyncGenerator<Split> {
    let held: Split | undefined;
    /** What has been passed and is in no split yet. */
    let bytes = 0;
    for (const input of inputs) {
      let passed = 0;
      try {
        for await (const [part, progress] of await this.open(input)) {
          if (!isBlank(part)) this.withRows.add(input);
          if (!held || !joinParts(held.part, part)) {
            if (held) yield held;
            held = { file: input.name, bytes: 0, part };
          }
          held.bytes += bytes + Math.round(progress) - passed;
          [bytes, passed] = [0, Math.round(progress)];
          if (hasRoom(held.part)) continue;
          yield held;
          held = undefined;
        }
      } catch (error) {
        // A fault in earlier rows comes first.
        if (held) yield held;
        throw fileError(error, input.name);
      } finally {
        this.closeInput();
      }
      if (input.skippedRows) this.withRows.add(input);
      bytes += (input.size ?? passed) - passed;
    }
    if (held) yield { ...held, bytes: held.bytes + bytes };
    this.json?.checkAllSeen();
  }
}

/** The requested columns that a file has itself. Undefined if it has no rows or cannot be read. */
async function findOwnColumns(input: Input, options: ReadOptions): Promise<string[] | undefined> {
  const columns = options.columns.map((request) => ({ ...request, optional: true }));
  try {
    for await (const { part } of new Planner({ ...options, columns }).cut([input]))
      return columns.filter((_, at) => 'field' in part.bindings[at]).map(({ name }) => name);
  } catch {
    // A damaged file does no harm in a folder that the filter excludes.
  }
  return undefined;
}

/** Cuts files, folders and standard input (`-`) into splits for `readSplit`. */
export async function planSplits(paths: readonly string[], options: ReadOptions, skips?: Skips): Promise<SplitPlan> {
  const listed = await listInputs(paths);
  const notes = checkFolderTimes(listed, options);
  const inputs = skips ? await withoutSkipped(listed, skips, (input) => findOwnColumns(input, options)) : listed;
  const message = `files in folders that ${option('where')} leaves out were not opened, so their rows are not counted: {count} in all`;
  if (inputs.length < listed.length)
    notes.push({ code: 'SKIPPED_FILES', message, count: listed.length - inputs.length });
  const planner = new Planner(options);
  const splits = planner.cut(inputs);
  const iterator: AsyncIterator<Split> = {
    next: () => splits.next(),
    return() {
      // A generator returns only once its pending read has ended, which on a silent pipe is never.
      planner.closeInput();
      return splits.return(undefined);
    },
  };
  const isSized = inputs.every(({ size }) => size !== undefined);
  const totalBytes = isSized ? inputs.reduce((sum, { size = 0 }) => sum + size, 0) : undefined;
  return { totalBytes, splits: { [Symbol.asyncIterator]: () => iterator }, notes, inputs: planner.withRows };
}
