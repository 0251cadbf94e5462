import { isNumeric } from '../../../columns/cells/types.js';
import { fieldsOf } from '../bindings.js';
import type { Piece } from '../text/blocks.js';
import { textOf } from '../text/decode.js';
import { type Records, readPieces } from '../text/read.js';
import type { FileBatch, ReadOptions } from '../types.js';
import { type JsonObject, lineParser } from './parse.js';
import type { JsonLinesPart } from './plan.js';

function parsePiece(part: JsonLinesPart, piece: Piece, keyFields: string[]): Records<string> {
  const parse = lineParser(keyFields);
  const objects: JsonObject[] = [];
  const lines: number[] = [];
  let line = piece.line;
  for (const text of textOf(part, piece).split('\n')) {
    const object = text === '' ? undefined : parse(text, line);
    if (object !== undefined) {
      objects.push(object);
      lines.push(line);
    }
    line++;
  }
  return {
    count: objects.length,
    cellsOf: (field) => ({ values: objects.map((object) => (Object.hasOwn(object, field) ? object[field] : null)) }),
    lineOf: (record) => lines[record],
  };
}

export function readJsonLines(file: string, part: JsonLinesPart, options: ReadOptions): Iterable<FileBatch> {
  const keyFields = fieldsOf(part.bindings.filter((_, index) => !isNumeric(options.columns[index])));
  return readPieces(file, part, options, (piece) => parsePiece(part, piece, keyFields));
}
