import { isUtf8 } from 'node:buffer';
import { RanksumError } from '../../../errors.js';
import { bytesOf, sliceOf } from '../extent.js';
import type { Block, Piece } from './blocks.js';

export function countLineEnds(text: string): number {
  return text.split('\n').length - 1;
}

/** A piece's text, with LF for every line end. */
export function textOf(block: Block, { start, length, line }: Piece): string {
  const bytes = bytesOf(sliceOf(block.data, start, length));
  const decoded = bytes.toString();
  const text = decoded.includes('\r') ? decoded.replace(/\r\n?/g, '\n') : decoded;
  if (isUtf8(bytes)) return text;
  const place = { line: line + countLineEnds(text.slice(0, text.indexOf('\ufffd'))) };
  throw new RanksumError('INVALID_FILE', 'the text is not UTF-8: save the file as UTF-8', place);
}
