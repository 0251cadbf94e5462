// Between strings and keys as bytes. An empty entry is a missing key. So the empty string is written as the byte 0xFF,
// which UTF-8 never uses, and then as JSON. So is a string with a lone surrogate, which UTF-8 cannot hold.
import { RanksumError } from '../../errors.js';
import { isMissing, keyText, type Texts } from './column.js';

const ESCAPE = 0xff;
const LONE_SURROGATE = /\p{Cs}/u;
const MOST_BYTES = 2 ** 31;

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** An entry's key, or null if it is missing. */
export function keyTextAt({ bytes, offsets }: Texts, entry: number): string | null {
  const text = bytes.subarray(offsets[entry], offsets[entry + 1]);
  if (text.length === 0) return null;
  if (text[0] !== ESCAPE) return decoder.decode(text);
  const json = decoder.decode(text.subarray(1));
  try {
    return String(JSON.parse(json));
  } catch {
    // Only a damaged partial holds such bytes, and its keys are read only to be quoted.
    return json;
  }
}

/** Every entry's key. */
export function keyTexts(texts: Texts): (string | null)[] {
  const { bytes, offsets } = texts;
  const all = decoder.decode(bytes);
  // In ASCII each byte is a character, so one string serves all entries.
  const isAscii = all.length === bytes.length && !bytes.includes(ESCAPE);
  return Array.from({ length: offsets.length - 1 }, (_, entry) =>
    isAscii ? all.slice(offsets[entry], offsets[entry + 1]) || null : keyTextAt(texts, entry),
  );
}

export function newTextBytes(size: number): Uint8Array<ArrayBuffer> {
  if (size <= MOST_BYTES) return new Uint8Array(size);
  throw new RanksumError('LIMIT_EXCEEDED', 'the keys of one batch take more than 2 GB: use shorter ids');
}

/** Makes texts an entry at a time. */
export class TextBuilder {
  length = 0;
  size = 0;
  readonly #offsets: Uint32Array;
  #bytes = new Uint8Array(64);
  #view = new DataView(this.#bytes.buffer);

  constructor(mostEntries: number, likelyBytes = 0) {
    this.#offsets = new Uint32Array(mostEntries + 1);
    this.#reserve(likelyBytes);
  }

  #reserve(more: number): void {
    if (this.size + more <= this.#bytes.length) return;
    const bytes = newTextBytes(Math.max(Math.min(2 * this.size, MOST_BYTES), this.size + more));
    bytes.set(this.#bytes.subarray(0, this.size));
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer);
  }

  addKey(key: unknown): void {
    if (typeof key === 'string') this.#write(key);
    else if (Number.isSafeInteger(key)) this.#write(String(key));
    else if (!isMissing(key)) this.#write(keyText(key));
    this.#offsets[++this.length] = this.size;
  }

  /** Adds strings of ASCII in one call to the encoder, and returns true. For any other values it adds nothing. */
  addAscii(values: readonly unknown[]): boolean {
    const offsets = this.#offsets.subarray(this.length + 1);
    let end = this.size;
    for (let at = 0; at < values.length; at++) {
      const value = values[at];
      if (typeof value !== 'string') return false;
      end += value.length;
      offsets[at] = end;
    }
    this.#reserve(end - this.size);
    // Any other character takes more than one byte, so then the text does not fit.
    const { read } = encoder.encodeInto(values.join(''), this.#bytes.subarray(this.size, end));
    if (read < end - this.size) return false;
    [this.length, this.size] = [this.length + values.length, end];
    return true;
  }

  #write(text: string): void {
    this.#reserve(text.length);
    const bytes = this.#bytes;
    const start = this.size;
    let bits = 0;
    // For a short ASCII id, this loop takes less time than a call to the encoder.
    for (let at = 0; at < text.length; at++) {
      const unit = text.charCodeAt(at);
      bytes[start + at] = unit;
      bits |= unit;
    }
    if (bits < 128 && text !== '') {
      this.size += text.length;
      return;
    }
    const escaped = text === '' || LONE_SURROGATE.test(text);
    const spelling = escaped ? JSON.stringify(text) : text;
    this.#reserve(1 + 3 * spelling.length);
    if (escaped) this.#bytes[this.size++] = ESCAPE;
    this.size += encoder.encodeInto(spelling, this.#bytes.subarray(this.size)).written;
  }

  addBytes(bytes: Uint8Array, start: number, end: number): void {
    this.#reserve(end - start);
    for (let at = start; at < end; at++) this.#bytes[this.size++] = bytes[at];
    this.#offsets[++this.length] = this.size;
  }

  /** Adds rows of other texts, which `picks` may point into. It stops early once it holds `enoughBytes`. */
  addRows({ bytes, offsets }: Texts, from: number, to: number, picks?: Int32Array, enoughBytes = Infinity): void {
    if (from >= to) return;
    const source = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let row = from; row < to && this.size < enoughBytes; row++) {
      const entry = picks ? picks[row] : row;
      const start = entry < 0 ? 0 : offsets[entry];
      const length = entry < 0 ? 0 : offsets[entry + 1] - start;
      this.#reserve(length);
      const view = this.#view;
      const { size } = this;
      let at = 0;
      for (; at + 4 <= length; at += 4) view.setInt32(size + at, source.getInt32(start + at, true), true);
      for (; at < length; at++) view.setUint8(size + at, bytes[start + at]);
      this.size = size + length;
      this.#offsets[++this.length] = this.size;
    }
  }

  /** The entries so far. They are overwritten after `clear`. */
  texts(): Texts {
    return { bytes: this.#bytes.subarray(0, this.size), offsets: this.#offsets.subarray(0, this.length + 1) };
  }

  clear(): void {
    this.length = this.size = 0;
  }
}
