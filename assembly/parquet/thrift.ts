// Passes over values in Thrift's compact protocol, which is most of the work of reading a footer.
import { readVarint, varintEnd } from './varint';

const STOP: u32 = 0;
const FALSE: u32 = 2;
const BYTE: u32 = 3;
const DOUBLE: u32 = 7;
const BINARY: u32 = 8;
const MAP: u32 = 11;
const STRUCT: u32 = 12;
const MAX_DEPTH = 32;

/** Where a value ends. That is past `end` if the bytes are too few, and 0 if they make no sense. */
export function skipValue(at: usize, end: usize, type: u32, depth: i32): usize {
  if (depth > MAX_DEPTH || type == STOP || type == MAP || type > STRUCT) return 0;
  if (type <= FALSE || at > end) return at;
  if (type == BYTE) return at + 1;
  if (type == DOUBLE) return at + 8;
  if (type == STRUCT) return skipFields(at, end, depth);
  if (type > BINARY) return skipItems(at, end, depth);
  const length = readVarint(at);
  return type == BINARY ? varintEnd + <usize>min<u64>(length, end - at) : varintEnd;
}

/** A field's header has the step of its id above its type. Without a step, the id follows. */
function skipFields(at: usize, end: usize, depth: i32): usize {
  while (at != 0 && at <= end) {
    const header = <u32>load<u8>(at++);
    if ((header & 15) == STOP) break;
    if (header < 16) {
      readVarint(at);
      at = varintEnd;
    }
    at = skipValue(at, end, header & 15, depth + 1);
  }
  return at;
}

/** In a list, a boolean has a byte of its own. So every item moves on, and a damaged length soon meets the end. */
function skipItems(at: usize, end: usize, depth: i32): usize {
  const header = <u32>load<u8>(at++);
  let left = <u64>(header >> 4);
  if (left == 15) {
    left = readVarint(at);
    at = varintEnd;
  }
  for (; left > 0 && at != 0 && at <= end; left--) at = skipValue(at, end, max(header & 15, BYTE), depth + 1);
  return at;
}
