import { RanksumError } from '../../../errors.js';
import { bytesOf, type Extent, type Fill, sliceOf, withExtent } from '../extent.js';
import type { Seam } from '../types.js';
import type { TextBlock } from './blocks.js';

export const MAX_LINE_BYTES = 16 * 2 ** 20;
const MAX_PIECE_BYTES = MAX_LINE_BYTES + '\r\n'.length;
const SEARCH_BYTES = 2 ** 12;
/** How many places are tried for a split's first record, before the split is left to be read in its turn. */
const MAX_GUESSES = 64;

export function lineTooLong(line: number, advice = ''): RanksumError {
  return new RanksumError('LIMIT_EXCEEDED', `the line is longer than the limit of 16 MiB${advice}`, { line });
}

/** Text that begins with a record, and is short enough to stay in the cache while it is parsed. */
export interface TextPiece {
  length: number;
  /** Records that begin here or later belong to the next split. */
  stop: number;
  /** Whether the text ends with this piece. */
  isLast: boolean;
  fill(target: Uint8Array): void;
}

/** A place in a block, which moves from record to record. */
export class TextCursor {
  /** The file's line. After a guess, it counts from 0 at the guess. */
  line: number;
  /** How the split before this one ended, if it is of the same text and known. */
  readonly after: Seam | undefined;
  private offset: number;
  private guess: number | undefined;
  private guesses = 0;
  private readonly data: Extent;
  private readonly dataStart: number;
  private readonly dataEnd: number;
  private length: number;
  /** The next record runs on into the next block of a stream. */
  private isCutShort = false;

  constructor(
    private readonly block: TextBlock,
    after: Seam | undefined,
    private readonly recordEnd: RegExp,
    private readonly pieceBytes: number,
  ) {
    this.after = block.start === 0 ? { offset: 0, line: block.firstLine } : after;
    const rest = this.after?.rest;
    this.data = rest ? Buffer.concat([rest, bytesOf(block.data)]) : block.data;
    this.dataEnd = block.offset + block.data.length;
    this.dataStart = this.dataEnd - this.data.length;
    this.length = pieceBytes;
    this.line = this.after?.line ?? 0;
    this.offset = this.after?.offset ?? this.likelyRecord(block.start);
    if (this.after === undefined) this.guess = this.offset;
  }

  /** The first offset from this one on at which a record seems to begin. A stream's blocks were cut at such a one. */
  private likelyRecord(from: number): number {
    if (from === this.dataStart) return from;
    for (let wanted = SEARCH_BYTES; ; wanted *= 16) {
      const length = Math.min(wanted, MAX_PIECE_BYTES, this.dataEnd - from + 1);
      const text = bytesOf(sliceOf(this.data, from - 1 - this.dataStart, length)).toString('latin1');
      const [match] = text.matchAll(this.recordEnd);
      if (match !== undefined) return from - 1 + match.index + match[0].length;
      if (length < wanted) return this.block.stop;
    }
  }

  /** The bytes of the block that have not been passed. */
  get remaining(): number {
    return this.isCutShort ? 0 : Math.max(0, this.block.stop - this.offset);
  }

  /** Gives pieces to `use` for as long as it returns true. It calls `pass`, `lengthen` or `guessAgain` to move on. */
  read(use: (piece: TextPiece) => boolean): void {
    withExtent(this.data, (fill) => {
      while (this.remaining > 0 && use(this.pieceOf(fill)));
    });
  }

  private pieceOf(fill: Fill): TextPiece {
    const { offset, block } = this;
    const length = Math.min(this.length, this.dataEnd - offset);
    return {
      length,
      stop: block.stop - offset,
      isLast: block.isLast && offset + length === this.dataEnd,
      fill: (target) => fill(target, offset - this.dataStart),
    };
  }

  pass(length: number, lines: number): void {
    this.offset += length;
    this.line += lines;
    if (length < this.pieceBytes) this.length = this.pieceBytes;
  }

  /** Asks for a longer piece, since this one has no whole record. False if the record is longer than the limit. */
  lengthen(): boolean {
    if (this.offset + this.length >= this.dataEnd && this.dataEnd - this.offset < MAX_PIECE_BYTES) {
      this.isCutShort = true;
    } else if (this.length === MAX_PIECE_BYTES) {
      return false;
    }
    this.length = Math.min(4 * this.length, MAX_PIECE_BYTES);
    return true;
  }

  get isAtGuess(): boolean {
    return this.offset === this.guess;
  }

  /** Moves to the next likely record, if the one that seems faulty is only where this split was guessed to begin. */
  guessAgain(): boolean {
    if (!this.isAtGuess || ++this.guesses > MAX_GUESSES) return false;
    this.offset = this.likelyRecord(this.offset + 1);
    this.guess = this.offset;
    return true;
  }

  seam(): Seam {
    const { offset, line, guess } = this;
    const seam: Seam = { offset, line };
    if (guess !== undefined) seam.guess = { offset: guess };
    if (this.isCutShort) seam.rest = new Uint8Array(bytesOf(this.data).subarray(offset - this.dataStart));
    return seam;
  }
}
