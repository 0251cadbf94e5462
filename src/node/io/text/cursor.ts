// Reads a split of text, a piece at a time. A format says only how a piece is parsed.
import type { Vector } from '../../../columns/vector.js';
import { RanksumError } from '../../../errors.js';
import type { TextPiece } from '../../../kernel/text/piece.js';
import type { Binding } from '../bindings.js';
import { bytesOf, type Extent, sliceOf, withExtent } from '../extent.js';
import { BatchBuilder } from '../gather.js';
import { noLines, noteLine } from '../places.js';
import type { FileBatch, ReadOptions } from '../types.js';
import { SEARCH_BYTES, type Seam, type TextBlock } from './blocks.js';

export const MAX_LINE_BYTES = 16 * 2 ** 20 + '\r\n'.length;
/** A piece stays in the cache. It costs some calls for each column, so with very many it is made longer. */
const PIECE_BYTES = { least: 2 ** 19, perColumn: 2 ** 11, most: 2 ** 22 };
/** Each slice of a batch has a cost of its own. Without slices a batch is shorter, so that its memory is reused. */
const BATCH_VALUES = { sliced: 2 ** 21, whole: 2 ** 19 };
const MIN_BATCH_ROWS = 2 ** 10;
/** How many places are tried for a split's first record, before the split is left to be read in its turn. */
const MAX_GUESSES = 64;

export function lineTooLong(line: number, advice = ''): RanksumError {
  return new RanksumError('LIMIT_EXCEEDED', `the line is longer than the limit of 16 MiB${advice}`, { line });
}

/** The whole records at the start of a piece. */
export interface PieceRows {
  /** Their bytes and lines, those of blank ones too. */
  length: number;
  lines: number;
  /** For each row, the lines of the piece above it. */
  rowLines: Uint32Array;
}

/** Gives the fault of a piece's first record, or nothing once it has had the cursor `lengthen` or `guessAgain`. */
type Parser<Rows> = (piece: TextPiece) => Rows | RanksumError | undefined;

export interface TextFormat<Rows> {
  parse: Parser<Rows>;
  /** A column's values in the rows that were last parsed. They are lent. */
  readField(rows: Rows, field: number, column: number): Vector;
  /** Whether one line may have several rows. */
  sharesLines?: boolean;
  /** The most text of a batch. */
  batchBytes?: number;
}

/** A place in a block, which moves from record to record. */
export class TextCursor {
  readonly at: Seam;
  private readonly data: Extent;
  private readonly dataStart: number;
  private readonly dataEnd: number;
  private readonly pieceBytes: number;
  /** That of the next piece. */
  private length: number;
  private guesses = 0;

  constructor(
    private readonly block: TextBlock,
    after: Seam | undefined,
    private readonly options: ReadOptions,
  ) {
    const { rest, ...known }: Partial<Seam> = block.start === 0 ? { offset: 0, line: block.firstLine } : { ...after };
    this.data = rest ? Buffer.concat([rest, bytesOf(block.data)]) : block.data;
    this.dataEnd = block.offset + block.data.length;
    this.dataStart = this.dataEnd - this.data.length;
    const { least, perColumn, most } = PIECE_BYTES;
    this.pieceBytes = options.sizes?.piece ?? Math.min(Math.max(least, perColumn * options.columns.length), most);
    this.length = this.pieceBytes;
    const guess = known.offset === undefined ? this.likelyRecord(block.start) : undefined;
    this.at = { offset: guess as number, line: 0, guess, ...known };
  }

  /** The first offset from this one on at which a record seems to begin. A stream's blocks were cut at such a one. */
  private likelyRecord(from: number): number {
    if (from === this.dataStart) return from;
    for (let wanted = SEARCH_BYTES; ; wanted *= 16) {
      const length = Math.min(wanted, MAX_LINE_BYTES, this.dataEnd - from + 1);
      const text = bytesOf(sliceOf(this.data, from - 1 - this.dataStart, length)).toString('latin1');
      const [match] = text.matchAll(this.block.recordEnd);
      if (match !== undefined) return from - 1 + match.index + match[0].length;
      if (length < wanted) return this.block.stop;
    }
  }

  /** The bytes of the block that are still to be read. */
  private get remaining(): number {
    return this.at.rest ? 0 : Math.max(0, this.block.stop - this.at.offset);
  }

  /** Asks for a longer piece, since this one has no whole record. False if the record is longer than the limit. */
  lengthen(): boolean {
    const { offset } = this.at;
    const left = this.dataEnd - offset;
    // The record runs on into the next block of a stream.
    if (this.length >= left && left < MAX_LINE_BYTES)
      this.at.rest = new Uint8Array(bytesOf(this.data).subarray(offset - this.dataStart));
    else if (this.length === MAX_LINE_BYTES) return false;
    this.length = Math.min(4 * this.length, MAX_LINE_BYTES);
    return true;
  }

  /** Moves to the next likely record, if the one that seems faulty is only where this split was guessed to begin. */
  guessAgain(): boolean {
    const { at } = this;
    if (at.offset !== at.guess || ++this.guesses > MAX_GUESSES) return false;
    at.offset = at.guess = this.likelyRecord(at.offset + 1);
    return true;
  }

  /** Gives each piece's rows and first line to `use`, for as long as it returns true. Returns the fault that ends them. */
  read<Rows extends PieceRows>(parse: Parser<Rows>, use: (rows: Rows, line: number) => boolean) {
    const { at, block } = this;
    return withExtent(this.data, (fill): RanksumError | undefined => {
      while (this.remaining > 0) {
        const { offset, line } = at;
        const length = Math.min(this.length, this.dataEnd - offset);
        const isLast = block.isLast && offset + length === this.dataEnd;
        const rows = parse({
          length,
          stop: block.stop - offset,
          isLast,
          fill: (to) => fill(to, offset - this.dataStart),
        });
        if (rows instanceof RanksumError) return rows;
        if (rows === undefined) continue;
        at.offset += rows.length;
        at.line += rows.lines;
        if (rows.length < this.pieceBytes) this.length = this.pieceBytes;
        if (rows.rowLines.length > 0 && !use(rows, line)) break;
      }
    });
  }

  *batches<Rows extends PieceRows>(file: string, bindings: Binding[], format: TextFormat<Rows>): Iterable<FileBatch> {
    const { parse, readField, sharesLines, batchBytes = Infinity } = format;
    const hasSlices = this.options.columns.some(({ role }) => role === 'slice');
    const mostRows = Math.max(MIN_BATCH_ROWS, BATCH_VALUES[hasSlices ? 'sliced' : 'whole'] / bindings.length);
    while (this.remaining > 0) {
      const [places, mostBytes] = [noLines(file), Math.min(batchBytes, this.remaining)];
      let batch: BatchBuilder | undefined;
      let [rows, bytes] = [0, 0];
      const fault = this.read(parse, (piece, line) => {
        const { rowLines } = piece;
        const count = rowLines.length;
        // The first piece foretells the batch's rows.
        const expected = Math.ceil(1.05 * (count + Math.min(mostRows, (count * mostBytes) / piece.length)));
        batch ??= new BatchBuilder(bindings, this.options, expected);
        batch.addAll((field, column) => readField(piece, field, column), true);
        const hasLineEach = !sharesLines && rowLines[count - 1] - rowLines[0] === count - 1;
        for (let row = 0; row < (hasLineEach ? 1 : count); row++) noteLine(places, rows + row, line + rowLines[row]);
        rows += count;
        bytes += piece.length;
        return rows < mostRows && bytes < batchBytes;
      });
      // The rows above a faulty record come first, since they may hold an earlier fault.
      if (batch) yield batch.finish(rows, places);
      if (fault) throw fault;
    }
  }
}
