// The framing of Arrow IPC: a stream is a run of messages, and a file adds a footer that says where they are.
import type { Schema } from 'apache-arrow/schema';
import { bytesOf, type Extent, sliceOf, standalone } from '../extent.js';
import { truncated } from '../file-error.js';
import type { Source } from '../source.js';
import { decodeFooter, decodeMessage } from './metadata.js';

const MAGIC = 'ARROW1';
const CONTINUATION = -1;
const MAX_METADATA_BYTES = 2 ** 26;

/** The encoded schema: the metadata of a stream's first message, or a file's footer. */
export interface SchemaBytes {
  bytes: Uint8Array;
  isFooter: boolean;
}

/** A record batch or a dictionary batch. */
export interface BatchBytes {
  metadata: Uint8Array;
  body: Extent;
}

export type Framed = (SchemaBytes | BatchBytes) & { progress: number };

export function decodeSchema({ bytes, isFooter }: SchemaBytes): Schema {
  return isFooter ? decodeFooter(bytes).schema : (decodeMessage(bytes).header() as Schema);
}

/** Before version 0.15, a message began with its length alone. */
function prefixBytesOf(start: Buffer): number {
  return start.length >= 4 && start.readInt32LE() === CONTINUATION ? 8 : 4;
}

/** The messages of one stream, or of several one after another. */
async function* streamMessages(source: Source): AsyncIterable<Framed> {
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

    const metadata = bytesOf(await source.take(length));
    const message = decodeMessage(metadata);
    const body = await source.take(message.bodyLength);
    const progress = source.progress();
    yield message.isSchema() ? { bytes: metadata, isFooter: false, progress } : { metadata, body, progress };
  }
}

/** The messages of a file, dictionaries first, wherever they are stored. */
async function* fileMessages(source: Source): AsyncIterable<Framed> {
  const file = await source.takeRest();
  const footerEnd = file.length - 4 - MAGIC.length;
  const trailer = bytesOf(sliceOf(file, footerEnd, 4 + MAGIC.length));
  if (trailer.toString('latin1', 4) !== MAGIC) throw truncated('it does not end as an Arrow file does');
  const length = trailer.readInt32LE();
  const bytes = new Uint8Array(bytesOf(sliceOf(file, footerEnd - length, length)));
  yield { bytes, isFooter: true, progress: 0 };

  const footer = decodeFooter(bytes);
  const blocks = [...footer.dictionaryBatches(), ...footer.recordBatches()];
  for (const [index, { offset, metaDataLength, bodyLength }] of blocks.entries()) {
    const framed = bytesOf(sliceOf(file, offset, metaDataLength));
    yield {
      metadata: new Uint8Array(framed.subarray(prefixBytesOf(framed))),
      body: standalone(sliceOf(file, offset + metaDataLength, bodyLength)),
      progress: Math.round(source.progress() * ((index + 1) / blocks.length)),
    };
  }
}

export async function* messagesOf(source: Source): AsyncIterable<Framed> {
  const isFile = (await source.peek(MAGIC.length)).toString('latin1') === MAGIC;
  yield* isFile ? fileMessages(source) : streamMessages(source);
}
