import type { Kernel } from '../kernel.js';

/** Text that begins with a record, for the kernel of delimited text or that of JSON. */
export interface TextPiece {
  length: number;
  /** Records that begin here or later are left. */
  stop: number;
  /** Whether the text ends with this piece, so that its last line needs no line end. */
  isLast: boolean;
  fill(target: Uint8Array): void;
}

const [LF, CR] = [10, 13];

/** Copies a piece to an address, and gives where a scan of it ends. A text of lines gets the line end that it lacks. */
export function loadPiece(
  { u8 }: Pick<Kernel<unknown>, 'u8'>,
  start: number,
  piece: TextPiece,
  hasLines: boolean,
): number {
  const end = start + piece.length;
  piece.fill(u8.subarray(start, end));
  u8[end] = LF;
  if (piece.isLast && hasLines && (end === start || u8[end - 1] !== LF)) return end + 1;
  // A CR at the edge may be the first half of a CRLF.
  return end > start && u8[end - 1] === CR ? end - 1 : end;
}
