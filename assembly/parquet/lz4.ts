// LZ4's block format, and the hash that its frames are checked with (lz4_Block_format.md in lz4/lz4, and
// xxhash_spec.md in Cyan4973/xxHash).
import { copyLoosely, repeatOutput } from './copy';

const MIN_MATCH: usize = 4;

/** Decodes a block to `to`, and returns where its output ends, or 0. A match may reach back to `start`. */
export function lz4(from: usize, fromEnd: usize, start: usize, to: usize, end: usize): usize {
  while (from < fromEnd) {
    const token = <usize>load<u8>(from++);
    // A length of 15 goes on in the bytes that follow, up to the first that is not 255.
    let literals = <u64>(token >> 4);
    for (let more = literals == 15; more && from < fromEnd; more = load<u8>(from++) == 255) literals += load<u8>(from);
    if (literals > <u64>(fromEnd - from) || literals > <u64>(end - to)) return 0;
    copyLoosely(to, from, <usize>literals);
    from += <usize>literals;
    to += <usize>literals;
    if (from == fromEnd) return to;

    const distance = <usize>load<u16>(from);
    from += 2;
    let length = <u64>(token & 15);
    for (let more = length == 15; more && from < fromEnd; more = load<u8>(from++) == 255) length += load<u8>(from);
    length += MIN_MATCH;
    if (distance - 1 >= to - start || length > <u64>(end - to)) return 0;
    repeatOutput(to, distance, <usize>length);
    to += <usize>length;
  }
  return 0;
}

const PRIME_1: u32 = 0x9e3779b1;
const PRIME_2: u32 = 0x85ebca77;
const PRIME_3: u32 = 0xc2b2ae3d;
const PRIME_4: u32 = 0x27d4eb2f;
const PRIME_5: u32 = 0x165667b1;

@inline
function mix(lane: u32, word: u32): u32 {
  return rotl<u32>(lane + word * PRIME_2, 13) * PRIME_1;
}

/** With a seed of 0. */
export function xxHash32(at: usize, length: usize): u32 {
  const end = at + length;
  let hash = PRIME_5;
  if (length >= 16) {
    let a = PRIME_1 + PRIME_2;
    let b = PRIME_2;
    let c: u32 = 0;
    let d: u32 = 0 - PRIME_1;
    for (; at + 16 <= end; at += 16) {
      a = mix(a, load<u32>(at));
      b = mix(b, load<u32>(at, 4));
      c = mix(c, load<u32>(at, 8));
      d = mix(d, load<u32>(at, 12));
    }
    hash = rotl<u32>(a, 1) + rotl<u32>(b, 7) + rotl<u32>(c, 12) + rotl<u32>(d, 18);
  }
  hash += <u32>length;
  for (; at + 4 <= end; at += 4) hash = rotl<u32>(hash + load<u32>(at) * PRIME_3, 17) * PRIME_4;
  for (; at < end; at++) hash = rotl<u32>(hash + <u32>load<u8>(at) * PRIME_5, 11) * PRIME_1;
  hash = (hash ^ (hash >> 15)) * PRIME_2;
  hash = (hash ^ (hash >> 13)) * PRIME_3;
  return hash ^ (hash >> 16);
}
