// The fields that a job reads, as a tree of keys. Field 0 is the row, and a field's descendants directly follow it.
import { byteAt } from '../text/characters';
import { copyString } from './strings';
import { CLOSE_OBJECT, COMMA, OPEN_OBJECT, skipKey, skipSpace, skipValue } from './values';

@unmanaged
class Field {
  parent: usize;
  descendants: usize;
  /** Its key, in UTF-8. */
  key: usize;
  keyLength: usize;
}

/** A key as the last row spelled it, from its quote to its colon. The next row is likely to have it in the same place. */
@unmanaged
class Expected {
  low: v128;
  high: v128;
  /** One bit for each of the 32 bytes that belongs to the key. */
  mask: u32;
  length: usize;
  parent: usize;
  field: usize;
}

const FIELD_BYTES: usize = 16;
const EXPECTED_BYTES: usize = 48;
const MAX_EXPECTED: usize = 1024;
const EXPECTED = memory.data(<i32>(MAX_EXPECTED * EXPECTED_BYTES), 16);
const NO_PARENT: usize = 0xffffffff;

let fields: usize = 0;
export let fieldCount: usize = 0;
/** A hash table of the fields by parent and key, with a power of two of slots, at most half of them in use. */
let table: usize = 0;
let tableMask: usize = 0;
/** Room for any key of the text. */
let keyCopy: usize = 0;
/** How many keys of this row have been passed. */
let keysPassed: usize = 0;

@inline
function fieldAt(field: usize): Field {
  return changetype<Field>(fields + FIELD_BYTES * field);
}

/** The slot that holds this key's field, or else 0. */
function findSlot(parent: usize, key: usize, length: usize): usize {
  let hash = <u32>parent;
  for (let at = key; at < key + length; at++) hash = (hash ^ byteAt(at)) * 0x01000193 + (hash >> 15);
  while (true) {
    const address = table + 4 * (<usize>(hash++) & tableMask);
    if (load<u32>(address) == 0) return address;
    const field = fieldAt(load<usize>(address));
    if (field.parent == parent && field.keyLength == length && memory.compare(field.key, key, length) == 0) return address;
  }
}

export function setFields(at: usize, count: usize, newTable: usize, slots: usize): void {
  fields = at;
  fieldCount = count;
  table = newTable;
  tableMask = slots - 1;
  memory.fill(table, 0, 4 * slots);
  for (let field: usize = 1; field < count; field++) {
    store<u32>(findSlot(fieldAt(field).parent, fieldAt(field).key, fieldAt(field).keyLength), field);
  }
  for (let key: usize = 0; key < MAX_EXPECTED; key++) changetype<Expected>(EXPECTED + EXPECTED_BYTES * key).parent = NO_PARENT;
}

/** Reads a key that was not the expected one, and expects it from now on. False if it is not sound. */
function learnKey(at: usize, parent: usize, expected: Expected): bool {
  const end = skipKey(at);
  if (end == 0) return false;
  const copyEnd = copyString(at, keyCopy);
  expected.field = copyEnd == 0 ? 0 : load<usize>(findSlot(parent, keyCopy, copyEnd - keyCopy));
  expected.length = end - at;
  expected.parent = end - at <= 32 ? parent : NO_PARENT;
  expected.mask = <u32>(((<u64>1) << (end - at)) - 1);
  expected.low = v128.load(at);
  expected.high = v128.load(at, 16);
  return true;
}

/** Like `skipValue`, and notes where each of the object's wanted fields starts and ends. The last of equal keys counts. */
function readObject(at: usize, parent: usize, spans: usize): usize {
  for (let field = parent + fieldAt(parent).descendants; field > parent; field--) store<u64>(spans + 8 * field, 0);
  if (byteAt(at) != OPEN_OBJECT) return skipValue(at);
  at = skipSpace(at + 1);
  if (byteAt(at) == CLOSE_OBJECT) return at + 1;
  while (true) {
    const expected = changetype<Expected>(EXPECTED + EXPECTED_BYTES * (keysPassed++ & (MAX_EXPECTED - 1)));
    const same =
      i8x16.bitmask(i8x16.eq(v128.load(at), expected.low)) |
      (i8x16.bitmask(i8x16.eq(v128.load(at, 16), expected.high)) << 16);
    if (((expected.mask & ~same) != 0 || expected.parent != parent) && !learnKey(at, parent, expected)) return 0;
    const field = expected.field;
    const start = skipSpace(at + expected.length);
    at = field != 0 && fieldAt(field).descendants != 0 ? readObject(start, field, spans) : skipValue(start);
    if (at == 0) return 0;
    // A field that is not wanted goes to the row's own place, which is set last.
    store<u32>(spans + 8 * field, start);
    store<u32>(spans + 8 * field, at, 4);
    at = skipSpace(at);
    if (byteAt(at) != COMMA) return byteAt(at) == CLOSE_OBJECT ? at + 1 : 0;
    at = skipSpace(at + 1);
  }
}

/** Reads a row's object into a span of 8 bytes for each field: its start and its end, or zeros where it is absent. */
export function readRow(at: usize, spans: usize, room: usize): usize {
  if (byteAt(at) != OPEN_OBJECT) return 0;
  keysPassed = 0;
  keyCopy = room;
  const end = readObject(at, 0, spans);
  store<u32>(spans, at);
  store<u32>(spans, end, 4);
  return end;
}
