import { option, quote, RanksumError } from '../../../errors.js';
import { bytesOf } from '../extent.js';
import { type ByteStream, streamSource } from '../source.js';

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

async function* transcoded(source: ByteStream, encoding: string): AsyncGenerator<Uint8Array> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  for (let stream = true; stream; ) {
    const bytes = bytesOf(await source.take((await source.peek(CHUNK_BYTES)).length));
    stream = bytes.length > 0;
    let text: string;
    try {
      text = decoder.decode(bytes, { stream });
    } catch (cause) {
      const reason = `the text is not ${encoding}: set ${option('encoding')} to the file's own`;
      throw new RanksumError('INVALID_FILE', reason, { option: 'encoding' }, { cause });
    }
    yield Buffer.from(text);
  }
}

/** The encoding of a text that begins with these bytes. A byte order mark outranks the one that was asked for. */
export function markedEncoding(head: Buffer, asked: string): string {
  const start = head.toString('hex', 0, 3);
  return Object.entries(BYTE_ORDER_MARKS).find(([mark]) => start.startsWith(mark))?.[1] ?? asked;
}

/** A source of text as UTF-8. */
export async function asUtf8(source: ByteStream, asked: string): Promise<ByteStream> {
  const encoding = markedEncoding(await source.peek(3), asked);
  return encoding === 'utf-8' ? source : streamSource(transcoded(source, encoding), source.progress);
}
