// Tells files apart by their content, so that a copy is known under any name.
import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { crc32 } from 'node:zlib';
import { printable, RanksumError } from '../../errors.js';
import { areDistinct, type Filter, randomId, type SourceRecord } from '../../partial/sources.js';
import type { Job } from '../../plan/job.js';
import type { Evaluation } from '../../run/evaluation.js';
import type { Pacer } from '../../work.js';
import { type StoredFile, withExtent } from '../io/extent.js';
import { fileError } from '../io/file-error.js';
import { type Input, parsePartition } from '../io/inputs.js';

// Stored partials hold fingerprints, so the way to make one must never change.
const BLOCK_BYTES = 2 ** 20;
/** A file up to this size is read whole. Parquet's is lower: a job reads few of its columns, and its footer sums up all. */
const [WHOLE_BYTES, WHOLE_PARQUET_BYTES] = [2 ** 26, 2 ** 23];
/** Of a larger file, a block at each end is read, and these samples at even steps. */
const [SAMPLES, SAMPLE_BYTES] = [1024, 2 ** 12];

type Range = [start: number, length: number];

function listRanges(size: number, isParquet: boolean): Range[] {
  if (size <= (isParquet ? WHOLE_PARQUET_BYTES : WHOLE_BYTES))
    return Array.from({ length: Math.ceil(size / BLOCK_BYTES) }, (_, at) => [at * BLOCK_BYTES, BLOCK_BYTES]);
  const samples = Array.from({ length: SAMPLES }, (_, at): Range => [Math.floor((at * size) / SAMPLES), SAMPLE_BYTES]);
  return [[0, BLOCK_BYTES], ...samples, [size - BLOCK_BYTES, BLOCK_BYTES]];
}

/** A digest of a file's size, its first bytes and each range's CRC-32, which is twice as fast as a digest of the range. */
export function fingerprint(file: StoredFile): string {
  const { size } = file;
  const space = Buffer.allocUnsafe(Math.min(size, BLOCK_BYTES));
  return withExtent({ file, start: 0, length: size }, (fill) => {
    const read = ([start, length]: Range): Buffer => {
      const bytes = space.subarray(0, Math.min(length, size - start));
      fill(bytes, start);
      return bytes;
    };
    const start = read([0, SAMPLE_BYTES]);
    const hash = createHash('sha256').update(start);
    const checksums = listRanges(size, start.toString('latin1', 0, 4) === 'PAR1').map((range) => crc32(read(range)));
    return hash.update(`${size} ${checksums}`).digest('hex').slice(0, 32);
  });
}

function toSource({ path, name, file }: Input): SourceRecord {
  if (!file) return { id: randomId() };
  const folders = parsePartition(path);
  try {
    return {
      id: fingerprint(file),
      name: basename(name),
      folders: folders.size > 0 ? Object.fromEntries(folders) : undefined,
    };
  } catch (error) {
    throw fileError(error, name);
  }
}

/** The inputs that share a mark with another. */
function findAlike(inputs: readonly Input[], mark: (input: Input) => unknown): Input[] {
  const marks = inputs.map(mark);
  const counts = new Map<unknown, number>();
  for (const own of marks) counts.set(own, (counts.get(own) ?? 0) + 1);
  return inputs.filter((_, index) => counts.get(marks[index]) !== 1);
}

/** The sources of inputs, of which none may be a copy of another. */
async function identifyInputs(inputs: readonly Input[], pacer: Pacer): Promise<SourceRecord[]> {
  const seen = new Map<string, [name: string, source: SourceRecord][]>();
  for (const input of inputs) {
    const source = toSource(input);
    const alike = seen.get(source.id) ?? [];
    const [original] = alike.find(([, other]) => !areDistinct(other, source)) ?? [];
    if (original !== undefined) {
      const reason = `it is a copy of ${printable(original)}, so its rows would count twice: leave one of the two out`;
      throw new RanksumError('INVALID_FILE', reason, { file: input.name });
    }
    alike.push([input.name, source]);
    seen.set(source.id, alike);
    await pacer.pause();
  }
  return [...seen.values()].flat().map(([, source]) => source);
}

/** Refuses copies, and reads no more for that than it must. Reading a file has noted some of its bytes. */
export async function checkNoCopies(inputs: readonly Input[], pacer: Pacer): Promise<void> {
  const ofOneSize = findAlike(inputs, ({ size }) => size);
  const suspects = findAlike(ofOneSize, ({ file }) => `${file?.sample} ${file?.tail}`);
  await identifyInputs(suspects, pacer);
}

/** Tells an evaluation that all its rows are from `inputs`. A stored partial also reveals the rows of the `joined`. */
export async function recordSources(
  evaluation: Evaluation,
  [inputs, joined]: readonly (readonly Input[])[],
  job: Job,
  pacer: Pacer,
): Promise<void> {
  const filters = job.targets.map(({ models: [{ options }] }): Filter => {
    const fill = Object.entries(options.fill ?? {}).map(([name, value]) => [name, String(value)]);
    return { where: options.where ?? [], timeZone: options.timeZone, fill: Object.fromEntries(fill) };
  });
  const isFiltered = filters.every(({ where }) => where.length > 0);
  const sources = await identifyInputs(inputs, pacer);
  evaluation.addSources(isFiltered ? sources.map((source) => ({ ...source, filters })) : sources, evaluation.rowsRead);
  for (const { mode = 0o666 } of [...inputs, ...joined]) evaluation.fileMode &= mode | 0o400;
}
