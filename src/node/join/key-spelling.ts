// Tools write one key in different ways: pandas has 7.0 for 7, R has 1e+05, and each has its own timestamps and booleans.
import { flawsOf, withFlaws } from '../../columns/cells/flaws.js';
import { sliceOfText } from '../../columns/cells/key-text.js';
import { isTextColumn, type KeyColumn, type TextColumn } from '../../columns/types.js';
import { keyTextAt, TextBuilder, withoutCodes } from '../../kernel/keys/text.js';

const [POINT, ZERO, COLON, LETTER_E, CAPITAL_F, CAPITAL_T] = Array.from('.0:eFT', (text) => text.charCodeAt(0));
/** Where a timestamp has the colon after its hours. */
const COLON_PLACE = 13;

/** A look at a few bytes, which spares nearly every id from becoming a string. */
function mayBeRespelled(bytes: Uint8Array, start: number, end: number): boolean {
  const length = end - start;
  if (length > 2 && bytes[end - 2] === POINT && bytes[end - 1] === ZERO) return true;
  if (length > 4 && bytes[end - 4] === LETTER_E && bytes[end - 3] < ZERO) return true;
  if (length > COLON_PLACE) return bytes[start + COLON_PLACE] === COLON;
  return length === 4 ? bytes[start] === CAPITAL_T : length === 5 && bytes[start] === CAPITAL_F;
}

function hasOtherSpelling({ length, bytes, offsets, codes }: TextColumn): boolean {
  for (let row = 0; row < length; row++) {
    const entry = codes ? codes[row] : row;
    if (mayBeRespelled(bytes, offsets[entry], offsets[entry + 1])) return true;
  }
  return false;
}

/** The keys, each in the one spelling that it has in every format. */
export function respelled(given: KeyColumn): KeyColumn {
  if (!isTextColumn(given) || !hasOtherSpelling(given)) return given;
  const column = withoutCodes(given);
  const { length, bytes, offsets } = column;
  const keys = new TextBuilder(length, offsets[length] - offsets[0]);
  for (let row = 0; row < length; row++) {
    if (!mayBeRespelled(bytes, offsets[row], offsets[row + 1])) continue;
    if (keys.length < row) keys.addRows(column, keys.length, row);
    keys.addValue(sliceOfText(keyTextAt(column, row) as string), row, 'on');
  }
  keys.addRows(column, keys.length, length);
  return withFlaws(keys.column(), flawsOf(given));
}
