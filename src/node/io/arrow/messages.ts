// The framing of Arrow IPC (Message.fbs and File.fbs in apache/arrow): a stream is a run of messages, and a file adds a
// footer that says where they are.
import { truncated } from '../../../errors.js';
import { bytesOf, type Extent, sliceOf } from '../extent.js';
import { checkOneFile } from '../one-file.js';
import type { ByteStream } from '../source.js';
import { FlatTable } from './flatbuffer.js';
import { type ArrowField, fieldsOf } from './schema.js';

const MAGIC = 'ARROW1';
const CONTINUATION = -1;
const MAX_METADATA_BYTES = 2 ** 26;
const PIECE_BYTES = 2 ** 20;

const MESSAGE = { version: 0, type: 1, header: 2, bodyLength: 3 };
const [SCHEMA, DICTIONARY_BATCH, RECORD_BATCH] = [1, 2, 3];
const DICTIONARY = { id: 0, batch: 1, isDelta: 2 };
const FOOTER = { version: 0, schema: 1, dictionaries: 2, batches: 3 };

/** A body is in a file, or passes by in pieces, which must all be taken before the next message is. */
export type Body =
  Exclude<Extent, Uint8Array> | { length: number; pieces: Iterable<Uint8Array> | AsyncIterable<Uint8Array> };

export interface BatchMessage {
  batch: FlatTable;
  body: Body;
  dictionary?: { id: number; isDelta: boolean };
  /** The share of the bytes that have been taken which this message and those before it stand for. */
  share: number;
}

export type Message = { schema: ArrowField[] } | BatchMessage;

function required(table: FlatTable | undefined): FlatTable {
  if (table === undefined) throw truncated('an Arrow message is empty');
  return table;
}

function batchMessage(message: FlatTable, body: Body, share = 1): BatchMessage {
  const type = message.integer(MESSAGE.type, 1);
  const header = required(message.table(MESSAGE.header));
  if (type === RECORD_BATCH) return { batch: header, body, share };
  if (type !== DICTIONARY_BATCH) throw truncated('an Arrow message is not a batch of rows');
  const dictionary = { id: header.integer(DICTIONARY.id, 8), isDelta: header.integer(DICTIONARY.isDelta, 1) !== 0 };
  return { batch: required(header.table(DICTIONARY.batch)), body, dictionary, share };
}

/** Before version 0.15, a message began with its length alone. */
function prefixBytesOf(start: Buffer): number {
  return start.length >= 4 && start.readInt32LE() === CONTINUATION ? 8 : 4;
}

async function* piecesOf(source: ByteStream, length: number): AsyncIterable<Uint8Array> {
  for (let left = length; left > 0; left -= PIECE_BYTES) yield bytesOf(await source.take(Math.min(left, PIECE_BYTES)));
}

const bodyOf = (extent: Extent): Body =>
  extent instanceof Uint8Array ? { length: extent.length, pieces: [extent] } : extent;

/** The messages of one stream, or of several one after another. */
async function* streamMessages(source: ByteStream): AsyncIterable<Message> {
  for (let hasEnded = false; ; ) {
    const prefix = await source.peek(8);
    const prefixBytes = prefixBytesOf(prefix);
    if (prefix.length === 0 && hasEnded) return;
    // The marker is optional, but all writers add it, and only it tells a whole stream from one whose writer died.
    if (prefix.length < prefixBytes) throw truncated('the Arrow stream has no end marker');
    const length = prefix.readUInt32LE(prefixBytes - 4);
    if (length > MAX_METADATA_BYTES) throw truncated('this is not an Arrow message');
    await source.take(prefixBytes);
    hasEnded = length === 0;
    if (hasEnded) continue;

    const metadata = await source.take(length);
    const message = FlatTable.rootOf(bytesOf(metadata));
    if (message.integer(MESSAGE.type, 1) === SCHEMA) {
      yield { schema: fieldsOf(required(message.table(MESSAGE.header)), message.integer(MESSAGE.version, 2), length) };
      continue;
    }
    const bodyLength = message.integer(MESSAGE.bodyLength, 8);
    const isPassing = metadata instanceof Uint8Array;
    yield batchMessage(
      message,
      isPassing ? { length: bodyLength, pieces: piecesOf(source, bodyLength) } : bodyOf(await source.take(bodyLength)),
    );
  }
}

/** The messages of a file, dictionaries first, wherever they are stored. */
async function* fileMessages(source: ByteStream): AsyncIterable<Message> {
  const file = await source.takeRest();
  const footerEnd = file.length - 4 - MAGIC.length;
  const trailer = bytesOf(sliceOf(file, footerEnd, 4 + MAGIC.length));
  if (trailer.toString('latin1', 4) !== MAGIC) throw truncated('it does not end as an Arrow file does');
  const length = trailer.readInt32LE();
  const footer = FlatTable.rootOf(bytesOf(sliceOf(file, footerEnd - length, length)));
  yield { schema: fieldsOf(required(footer.table(FOOTER.schema)), footer.integer(FOOTER.version, 2), length) };

  const blocks = [FOOTER.dictionaries, FOOTER.batches].flatMap((field) => [...footer.integers(field, [8, 4, 8])]);
  let dataEnd = 0;
  for (let at = 0; at < blocks.length; at += 3)
    dataEnd = Math.max(dataEnd, blocks[at] + blocks[at + 1] + blocks[at + 2]);
  checkOneFile(file, footerEnd - length - dataEnd, MAGIC);
  for (let at = 0; at < blocks.length; at += 3) {
    const [offset, metadataLength, bodyLength] = blocks.slice(at, at + 3);
    const framed = bytesOf(sliceOf(file, offset, metadataLength));
    const body = bodyOf(sliceOf(file, offset + metadataLength, bodyLength));
    yield batchMessage(FlatTable.rootOf(framed.subarray(prefixBytesOf(framed))), body, (at + 3) / blocks.length);
  }
}

export async function* readMessages(source: ByteStream): AsyncIterable<Message> {
  const isFile = (await source.peek(MAGIC.length)).toString('latin1') === MAGIC;
  yield* isFile ? fileMessages(source) : streamMessages(source);
}
