import { decodeArrow } from '../../../columns/arrow/decode.js';
import { listValues } from '../../../columns/values.js';
import { isFlat, nulls, objectVector, type Vector } from '../../../columns/vector.js';
import { quote, RanksumError, truncated } from '../../../errors.js';
import { bindFields } from '../bindings.js';
import { decodeOnce, newDictionaryId } from '../columnar/dictionaries.js';
import { Joiner } from '../columnar/join.js';
import { type ColumnarPart, readRows, type Stretch } from '../columnar/rows.js';
import { chooseSplitRows, ReadRoom } from '../columnar/sizes.js';
import type { Input } from '../inputs.js';
import type { ByteStream } from '../source.js';
import type { FileBatch, Parts, ReadOptions } from '../types.js';
import { keepBatch, openArray, type StoredBatch, unpackBatch } from './batch.js';
import { readMessages } from './messages.js';
import type { ArrowField } from './schema.js';

export interface ArrowPart extends ColumnarPart<ArrowField, Stretch & { batch: StoredBatch; start: number }> {
  format: 'arrow';
  /** By its id in the file: the batch of each dictionary that is in force, and those that add to it. */
  dictionaries: Map<number, { id: number; batches: StoredBatch[] }>;
}

/** A compressed buffer can only be unpacked whole. Up to this many rows one worker does so, and past it the planner. */
const MAX_PACKED_ROWS = 2 ** 22;
/** From this length on, a stream's dictionary is put in shared memory. */
const SHARED_DICTIONARY_BYTES = 2 ** 16;
/** What describes a buffer travels with a split too, and outweighs a very short one. */
const LEAST_BUFFER_BYTES = 64;
const SMALLER_BATCHES = 'write it in smaller record batches, or as a plain file without compression';

/** The fields that are read from each kind of batch: from a dictionary's by its id, and from those of rows. */
type StoredFields = Map<number | 'rows', ArrowField[]>;

function listStored(
  fields: ArrowField[],
  batch: number | 'rows' = 'rows',
  all: StoredFields = new Map(),
): StoredFields {
  const withChildren = (field: ArrowField): ArrowField[] => [field, ...field.children.flatMap(withChildren)];
  all.set(batch, fields.flatMap(withChildren));
  for (const { name, refusal, dictionary } of all.get(batch) ?? []) {
    if (refusal) throw new RanksumError('INVALID_FILE', `${quote(name)} ${refusal}`, { column: name });
    if (dictionary) listStored([dictionary.entries], dictionary.id, all);
  }
  return all;
}

function estimateBytes({ arrays, buffers, codec }: StoredBatch, fields: ArrowField[]): number {
  let bytes = 0;
  for (const { layout, before } of fields) {
    const { length = 0, own } = arrays[before.nodes];
    bytes += length * Math.max(4, 'size' in layout && layout.as !== 'fixed lists' ? layout.size : 0);
    // The plain length of compressed text is not in the metadata, so it is guessed.
    for (const texts of own.slice(2)) bytes += buffers[texts].length * (codec ? 3 : 1);
  }
  return Math.max(bytes, LEAST_BUFFER_BYTES * buffers.length);
}

export async function* plan(source: ByteStream, input: Input, options: ReadOptions): Parts<ArrowPart> {
  const room = new ReadRoom(options, SMALLER_BATCHES);
  let table: Pick<ArrowPart, 'fields' | 'bindings' | 'dictionaries'> | undefined;
  let stored: StoredFields = new Map();
  let [firstRow, passed] = [0, 0];
  for await (const message of await readMessages(source)) {
    if (Array.isArray(message)) {
      table = { ...bindFields(options.columns, message, input), dictionaries: new Map() };
      stored = listStored(table.fields);
      continue;
    }
    if (table === undefined) throw truncated('the Arrow stream does not begin with a schema');
    const { dictionary, body } = message;
    const { rows } = message.batch;
    const fields = stored.get(dictionary?.id ?? 'rows') ?? [];
    const isShared = dictionary ? body.length >= SHARED_DICTIONARY_BYTES : chooseSplitRows(rows) < rows;
    let batch: StoredBatch = await keepBatch(message, fields, isShared, room);
    if (dictionary && fields.length > 0) {
      const known = dictionary.isDelta && table.dictionaries.get(dictionary.id);
      if (known) known.batches.push(batch);
      else {
        // With other bindings, the rows of a new dictionary are not joined to those of the old one.
        table = { fields: table.fields, bindings: [...table.bindings], dictionaries: new Map(table.dictionaries) };
        table.dictionaries.set(dictionary.id, { id: newDictionaryId(), batches: [batch] });
      }
    }
    if (dictionary) continue;
    if (batch.codec && rows > MAX_PACKED_ROWS) batch = unpackBatch(batch, room);
    const [step, bytes] = [batch.codec ? rows : chooseSplitRows(rows), source.progress() * message.share - passed];
    for (let start = 0; start < rows; start += step) {
      const stretch = { file: input.name, firstRow, rows: Math.min(step, rows - start), batch, start };
      const decodedBytes = (estimateBytes(batch, fields) * stretch.rows) / rows;
      firstRow += stretch.rows;
      passed += (bytes * stretch.rows) / rows;
      yield [{ format: 'arrow', ...table, stretches: [stretch], rows: stretch.rows, decodedBytes }, passed];
    }
  }
}

/** A dictionary and its additions as one vector. A column of nulls need not have any. */
function joinEntries(pieces: Vector[]): Vector {
  if (pieces.length <= 1) return pieces[0] ?? nulls(0);
  if (!pieces.every(isFlat)) return objectVector(pieces.flatMap(listValues));
  const rows = pieces.reduce((sum, { length }) => sum + length, 0);
  const joiner = new Joiner(pieces[0].store, rows);
  for (const piece of pieces) joiner.add(piece);
  return joiner.finish();
}

export function* read(part: ArrowPart, options: ReadOptions): Generator<FileBatch, undefined> {
  const room = new ReadRoom(options, SMALLER_BATCHES);
  /** This keeps the split's dictionaries from being collected. */
  const used = new Map<number, Vector>();

  function readDictionary({ dictionary }: ArrowField): Vector {
    const { id: idInFile, entries } = dictionary as NonNullable<typeof dictionary>;
    const { id, batches = [] } = part.dictionaries.get(idInFile) ?? {};
    const decode = (batch: StoredBatch): Vector => {
      const { array, close } = openArray(batch, entries, room, readDictionary);
      const decoded = decodeArrow(array, 0, batch.rows);
      close();
      return decoded;
    };
    const vector = used.get(idInFile) ?? decodeOnce(`${id} ${batches.length}`, () => joinEntries(batches.map(decode)));
    if (isFlat(vector)) vector.store.isDictionary = true;
    used.set(idInFile, vector);
    return vector;
  }

  yield* readRows(part, options, (field, { batch, start }) => {
    const { array, close } = openArray(batch, field, room, readDictionary);
    let end = start;
    const read = (rows: number): Vector => {
      end += rows;
      return decodeArrow(array, end - rows, rows);
    };
    return { lends: false, read, close };
  });
}
