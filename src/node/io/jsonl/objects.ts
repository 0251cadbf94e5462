import { isUtf8 } from 'node:buffer';
import type { Step } from '../../../columns/paths.js';
import { RanksumError } from '../../../errors.js';
import type { Block } from '../text/blocks.js';
import { Cursor, lineTooLong, type Piece } from '../text/cursor.js';
import type { ReadOptions, Seam } from '../types.js';
import { type JsonObject, objectParser } from './parse.js';
import { ARRAY, LINES, type Syntax } from './records.js';

/** Small enough that the objects parsed from a piece stay in the cache and die in the young generation. */
const PIECE_BYTES = 2 ** 16;

export interface JsonBlock extends Block {
  /** Whether the text is one array, and not JSON Lines. */
  isArray: boolean;
}

/** The rows of one piece. */
export interface Objects {
  objects: JsonObject[];
  lines: number[];
  /** Otherwise U+FFFD stands for the bytes that are not. */
  isUtf8: boolean;
}

export function syntaxOf(isArray: boolean): Syntax {
  return isArray ? ARRAY : LINES;
}

/**
 * Parses a block piece by piece, for as long as `use` returns true, and gives the seam that it reached.
 * Integers at the `exact` paths keep all of their digits.
 */
export function readObjects(
  block: JsonBlock,
  after: Seam | undefined,
  { sizes }: ReadOptions,
  exact: readonly Step[][],
  use: (objects: Objects) => boolean,
): Seam {
  const syntax = syntaxOf(block.isArray);
  const cursor = new Cursor(block, after, syntax.recordEnd, sizes?.piece ?? PIECE_BYTES);
  let space = Buffer.alloc(0);

  function parsePiece(piece: Piece): Objects {
    if (space.length < piece.length) space = Buffer.allocUnsafeSlow(piece.length);
    const bytes = space.subarray(0, piece.length);
    piece.fill(bytes);
    const { texts, above, length, lines } = syntax.cut(bytes, piece, cursor.line);
    const parse = objectParser(exact, syntax.advice);
    const parsed: Objects = { objects: [], lines: [], isUtf8: isUtf8(bytes.subarray(0, length)) };
    for (let index = 0; index < texts.length; index++) {
      const line = cursor.line + (above ? above[index] : index);
      const object = texts[index] === '' ? undefined : parse(texts[index], line);
      if (object === undefined) continue;
      parsed.objects.push(object);
      parsed.lines.push(line);
    }
    if (length > 0) cursor.pass(length, lines);
    else if (!cursor.lengthen()) throw lineTooLong(cursor.line, block.isArray ? ' for one item of an array' : '');
    return parsed;
  }

  cursor.read((piece) => {
    let parsed: Objects;
    try {
      parsed = parsePiece(piece);
    } catch (error) {
      // What seemed an item of the array may be one of a list inside a row.
      if (error instanceof RanksumError && block.isArray && cursor.guessAgain()) return true;
      throw error;
    }
    return use(parsed);
  });
  return cursor.seam();
}
