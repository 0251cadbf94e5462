// The framing of Arrow IPC (Message.fbs and File.fbs in apache/arrow): a stream is a run of messages, and a file adds a
// footer that says where they are.
import { truncated } from '../../../errors.js';
import type { Codec } from '../columnar/codecs.js';
import { checkOneFile, readFooterBytes } from '../columnar/footer.js';
import { bytesOf, type Extent, sliceOf } from '../extent.js';
import type { ByteStream } from '../source.js';
import { FlatTable } from './flatbuffer.js';
import { type ArrowField, readSchema } from './schema.js';

const MAGIC = 'ARROW1';
const CONTINUATION = -1;
const MAX_METADATA_BYTES = 2 ** 26;
const PIECE_BYTES = 2 ** 20;

const MESSAGE = { version: 0, type: 1, header: 2, bodyLength: 3 };
const [SCHEMA, DICTIONARY_BATCH, RECORD_BATCH] = [1, 2, 3];
const DICTIONARY = { id: 0, batch: 1, isDelta: 2 };
const BATCH = { rows: 0, nodes: 1, buffers: 2, compression: 3, dataBuffers: 4 };
const FOOTER = { version: 0, schema: 1, dictionaries: 2, batches: 3 };
const CODECS = ['LZ4_FRAME', 'ZSTD'] as const;

export interface BatchMetadata {
  rows: number;
  codec: Codec | undefined;
  /** The length and the number of nulls of each field. */
  nodes: Float64Array;
  /** The start and the length of each buffer in the body. */
  ranges: Float64Array;
  /** For each field of views, and one more, how many data buffers those before it have. */
  dataBuffersBefore: number[];
}

export interface BatchMessage {
  batch: BatchMetadata;
  /** A stream's passes by in pieces, which must all be taken before the next message is. */
  body: Extent | { length: number; pieces: AsyncIterable<Uint8Array> };
  dictionary?: { id: number; isDelta: boolean };
  /** The share of the bytes that have been taken which this message and those before it stand for. */
  share: number;
}

type Messages = AsyncIterable<ArrowField[] | BatchMessage>;

function required(table: FlatTable | undefined): FlatTable {
  if (table === undefined) throw truncated('an Arrow message is empty');
  return table;
}

function readBatch(table: FlatTable): BatchMetadata {
  const compression = table.table(BATCH.compression);
  const codec = compression && CODECS[compression.integer(0, 1)];
  const [nodes, ranges] = [table.integers(BATCH.nodes, [8, 8]), table.integers(BATCH.buffers, [8, 8])];
  const rows = table.integer(BATCH.rows, 8);
  const dataBuffersBefore = [0];
  for (const [index, count] of table.integers(BATCH.dataBuffers, [8]).entries()) {
    if (count < 0 || count > ranges.length) throw truncated('its Arrow metadata lists more than it holds');
    dataBuffersBefore.push(dataBuffersBefore[index] + count);
  }
  if (compression && codec === undefined) throw truncated('its compression is unknown');
  if (nodes[0] !== rows || !Number.isSafeInteger(rows) || nodes.some((count, at) => at % 2 === 0 && count < 0))
    throw truncated('its row counts disagree');
  return { rows, codec, nodes, ranges, dataBuffersBefore };
}

function toBatchMessage(message: FlatTable, body: BatchMessage['body'], share = 1): BatchMessage {
  const type = message.integer(MESSAGE.type, 1);
  const header = required(message.table(MESSAGE.header));
  if (body.length < 0) throw truncated('it points past its own end');
  if (type === RECORD_BATCH) return { batch: readBatch(header), body, share };
  if (type !== DICTIONARY_BATCH) throw truncated('an Arrow message is not a batch of rows');
  const dictionary = { id: header.integer(DICTIONARY.id, 8), isDelta: header.integer(DICTIONARY.isDelta, 1) !== 0 };
  return { batch: readBatch(required(header.table(DICTIONARY.batch))), body, dictionary, share };
}

/** Before version 0.15, a message began with its length alone. */
const prefixBytes = (start: Buffer): number => (start.length >= 4 && start.readInt32LE() === CONTINUATION ? 8 : 4);

async function* takePieces(source: ByteStream, length: number): AsyncIterable<Uint8Array> {
  for (let left = length; left > 0; left -= PIECE_BYTES) yield bytesOf(await source.take(Math.min(left, PIECE_BYTES)));
}

/** The messages of one stream, or of several one after another. */
async function* streamMessages(source: ByteStream): Messages {
  for (let length = -1; ; ) {
    const prefix = await source.peek(8);
    if (prefix.length === 0 && length === 0) return;
    // The marker is optional, but all writers add it, and only it tells a whole stream from one whose writer died.
    if (prefix.length < prefixBytes(prefix)) throw truncated('the Arrow stream has no end marker');
    length = prefix.readUInt32LE(prefixBytes(prefix) - 4);
    if (length > MAX_METADATA_BYTES) throw truncated('this is not an Arrow message');
    source.skip(prefixBytes(prefix));
    if (length === 0) continue;
    const message = new FlatTable(bytesOf(await source.take(length)));
    const bodyLength = message.integer(MESSAGE.bodyLength, 8);
    if (message.integer(MESSAGE.type, 1) === SCHEMA)
      yield readSchema(required(message.table(MESSAGE.header)), message.integer(MESSAGE.version, 2), length);
    else if (source.read) yield toBatchMessage(message, { length: bodyLength, pieces: takePieces(source, bodyLength) });
    else yield toBatchMessage(message, await source.take(bodyLength));
  }
}

/** The messages of a file, dictionaries first, wherever they are stored. */
async function* fileMessages(source: ByteStream): Messages {
  const file = await source.takeRest();
  const [bytes, footerStart] = readFooterBytes(file, MAGIC, 'an Arrow file');
  const footer = new FlatTable(bytes);
  yield readSchema(required(footer.table(FOOTER.schema)), footer.integer(FOOTER.version, 2), bytes.length);
  // Each block has its offset, the length of its metadata and that of its body.
  const blocks = [FOOTER.dictionaries, FOOTER.batches].flatMap((field) => [...footer.integers(field, [8, 4, 8])]);
  let dataEnd = 0;
  for (let at = 0; at < blocks.length; at += 3)
    dataEnd = Math.max(dataEnd, blocks[at] + blocks[at + 1] + blocks[at + 2]);
  checkOneFile(file, footerStart - dataEnd, MAGIC);
  for (let at = 0; at < blocks.length; at += 3) {
    const [offset, metadataLength, bodyLength] = blocks.slice(at, at + 3);
    const framed = bytesOf(sliceOf(file, offset, metadataLength));
    const body = sliceOf(file, offset + metadataLength, bodyLength);
    yield toBatchMessage(new FlatTable(framed.subarray(prefixBytes(framed))), body, (at + 3) / blocks.length);
  }
}

/** Schemas, each followed by its batches. */
export async function readMessages(source: ByteStream): Promise<Messages> {
  const isFile = (await source.peek(MAGIC.length)).toString('latin1') === MAGIC;
  return isFile ? fileMessages(source) : streamMessages(source);
}
