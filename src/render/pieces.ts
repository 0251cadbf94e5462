import { escapeCiCommands } from '../errors.js';

const PIECE_LENGTH = 65_536;

/** Joins short parts into pieces that are worth a write each, so that a result of many slices is never one string. */
export function* joinInPieces(parts: Iterable<string>): Generator<string> {
  let piece = '';
  for (const part of parts) {
    piece += part;
    if (piece.length < PIECE_LENGTH) continue;
    yield escapeCiCommands(piece);
    piece = '';
  }
  yield escapeCiCommands(piece);
}
