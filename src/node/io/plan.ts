import type { Readable } from 'node:stream';
import { option } from '../../errors.js';
import type { Note } from '../../results.js';
import { closeScope, type InputScope, openScope } from './columnar/dictionaries.js';
import { bytesOf } from './extent.js';
import { fileError } from './file-error.js';
import { checkFolderTimes } from './folder-times.js';
import { checkFormat, detectFormat, SIGNATURE_BYTES } from './format.js';
import { type Input, listInputs } from './inputs.js';
import type { JsonLinesPlanner } from './jsonl/plan.js';
import { openSource } from './open.js';
import { type Skips, withoutSkipped } from './skipping.js';
import type { ByteStream } from './source.js';
import { joinSmallFiles, type Split, type SplitPart } from './split.js';
import { asUtf8, resolveEncoding } from './text/encoding.js';
import type { PlannedPart, ReadOptions } from './types.js';

export type { Skips };

export interface SplitPlan {
  /** Undefined where an input is a pipe. */
  totalBytes: number | undefined;
  /** For one pass. Nothing is opened or read before it is pulled. */
  splits: AsyncIterable<Split>;
  notes: Note[];
  /** The inputs that have had rows so far. */
  inputs: Set<Input>;
  /** Lets go of what the threads have kept, once no split is left to read. */
  close(): void;
}

function destroyAll(streams: Readable[]): void {
  for (const stream of streams.splice(0)) stream.destroy();
}

/** Whether a part of a text file has no row: a few blank lines below a header, or an empty JSON array. */
function isBlank(part: SplitPart): boolean {
  return 'stop' in part && part.data.length <= 256 && /^[\s,;[\]]*$/.test(bytesOf(part.data).toString('latin1'));
}

async function* splitsOf(
  inputs: Input[],
  options: ReadOptions,
  streams: Readable[],
  used?: Set<Input>,
  scope?: InputScope,
): AsyncGenerator<Split> {
  const encoding = resolveEncoding(options.encoding);
  let jsonLines: JsonLinesPlanner | undefined;

  async function* partsOf(source: ByteStream, input: Input): AsyncIterable<PlannedPart<SplitPart>> {
    switch (detectFormat(input.name, await source.peek(SIGNATURE_BYTES), options.format, encoding)) {
      case 'csv':
      case 'tsv':
        return yield* (await import('./csv/plan.js')).planCsv(await asUtf8(source, encoding), input, options);
      case 'jsonl': {
        const text = await asUtf8(source, encoding);
        const { ranking } = options;
        const nested = ranking && (await import('./nested-json.js'));
        if (nested && (await nested.isNestedJson(text, ranking)))
          return yield* nested.planNestedJson(text, input, options, ranking);
        jsonLines ??= new (await import('./jsonl/plan.js')).JsonLinesPlanner(options);
        return yield* jsonLines.plan(text, input);
      }
      case 'npy':
        return yield* (await import('./npy.js')).planNpy(source, input, options);
      case 'parquet':
        return yield* (await import('./parquet/plan.js')).planParquet(source, input, options);
      case 'arrow':
        return yield* (await import('./arrow/plan.js')).planArrow(source, input, options);
    }
  }

  let bytesBefore = 0;
  let bytesReported = 0;
  for (const input of inputs) {
    try {
      for await (const { part, progress } of partsOf(await openSource(input, streams), input)) {
        const bytes = bytesBefore + progress - bytesReported;
        bytesReported += bytes;
        if (!isBlank(part)) used?.add(input);
        yield { file: input.name, bytes, part, scope };
      }
    } catch (error) {
      throw fileError(error, input.name);
    } finally {
      destroyAll(streams);
    }
    if (input.skippedRows) used?.add(input);
    bytesBefore = input.size === undefined ? bytesReported : bytesBefore + input.size;
  }
  jsonLines?.checkAllSeen();
}

/** The requested columns that a file has itself. Undefined if it has no rows or cannot be read. */
async function findOwnColumns(input: Input, options: ReadOptions): Promise<string[] | undefined> {
  const columns = options.columns.map((request) => ({ ...request, optional: true }));
  try {
    for await (const { part } of splitsOf([input], { ...options, columns }, []))
      return columns.filter((_, at) => 'field' in part.bindings[at]).map(({ name }) => name);
  } catch {
    // A damaged file does no harm in a folder that the filter excludes.
  }
  return undefined;
}

/** Cuts files, folders and standard input (`-`) into splits for `readSplit`. */
export async function planSplits(paths: readonly string[], options: ReadOptions, skips?: Skips): Promise<SplitPlan> {
  checkFormat(options);
  const listed = await listInputs(paths);
  const notes: Note[] = checkFolderTimes(listed, options);
  const inputs = skips ? await withoutSkipped(listed, skips, (input) => findOwnColumns(input, options)) : listed;
  const message = `files in folders that ${option('where')} leaves out were not opened, so their rows are not counted: {count} in all`;
  if (inputs.length < listed.length)
    notes.push({ code: 'SKIPPED_FILES', message, count: listed.length - inputs.length });
  const isSized = inputs.every(({ size }) => size !== undefined);
  const streams: Readable[] = [];
  const used = new Set<Input>();
  const scope = openScope();
  const splits = joinSmallFiles(splitsOf(inputs, options, streams, used, scope));
  const iterator: AsyncIterator<Split> = {
    next: () => splits.next(),
    return() {
      // A generator returns only once its pending read has ended, which on a silent pipe is never.
      destroyAll(streams);
      return splits.return(undefined);
    },
  };
  return {
    totalBytes: isSized ? inputs.reduce((sum, { size = 0 }) => sum + size, 0) : undefined,
    splits: { [Symbol.asyncIterator]: () => iterator },
    notes,
    inputs: used,
    close: () => closeScope(scope),
  };
}
