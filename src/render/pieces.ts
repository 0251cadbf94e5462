export const PIECE_LENGTH = 45_000;

/** Joins short parts into pieces that are worth a write each, so that a result of many slices is never one string. */
export function* joinInPieces(parts: Iterable<string>, end = ''): Generator<string> {
  let piece = '';
  for (const part of parts) {
    piece += part;
    if (piece.length < PIECE_LENGTH) continue;
    yield piece;
    piece = '';
  }
  yield piece + end;
}
