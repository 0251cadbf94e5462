import { option, type Place, quote, RanksumError } from '../../../errors.js';
import { type ByteStream, streamSource, takeChunk } from '../source.js';

const CHUNK_BYTES = 2 ** 16;
const BYTE_ORDER_MARKS = { efbbbf: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' };

/** The one name of the encoding that a label stands for. */
export function resolveEncoding(label = 'utf-8'): string {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    const reason = `${option('encoding')} must be a label such as windows-1252 or utf-16le, not ${quote(label)}`;
    throw new RanksumError('INVALID_OPTION', reason, { option: 'encoding' });
  }
}

export function wrongEncoding(encoding: string, place?: Place): RanksumError {
  const reason = `the text is not ${encoding}: set ${option('encoding')} to the file's own`;
  return new RanksumError('INVALID_FILE', reason, { ...place, option: 'encoding' });
}

async function* transcode(source: ByteStream, encoding: string): AsyncGenerator<Uint8Array> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  for (let stream = true; stream; ) {
    const bytes = await takeChunk(source, CHUNK_BYTES);
    stream = bytes.length > 0;
    try {
      yield Buffer.from(decoder.decode(bytes, { stream }));
    } catch {
      throw wrongEncoding(encoding);
    }
  }
}

/** The encoding of a text that begins with these bytes. A byte order mark outranks the one that was asked for. */
export function findEncoding(head: Buffer, asked: string): string {
  const start = head.toString('hex', 0, 3);
  return Object.entries(BYTE_ORDER_MARKS).find(([mark]) => start.startsWith(mark))?.[1] ?? asked;
}

/** A source of text as UTF-8, without a byte order mark. */
export async function asUtf8(source: ByteStream, asked: string): Promise<ByteStream> {
  const encoding = findEncoding(await source.peek(3), asked);
  const text = encoding === 'utf-8' ? source : streamSource(transcode(source, encoding), source.progress);
  if ((await text.peek(3)).toString() === '\ufeff') text.skip(3);
  return text;
}
