// The keys of a join, which may have several columns.
import type { Batch } from '../../columns/batch.js';
import { type Flaw, flawAt, flawLevels, INVALID } from '../../columns/flaws.js';
import type { ColumnRequest } from '../../columns/request.js';
import { textVector, type Vector } from '../../columns/vector.js';
import { printable, quote, RanksumError } from '../../errors.js';
import { spellKeys } from '../../kernel/keys/packed.js';
import { newTextBytes } from '../../kernel/keys/text.js';

/** It stands between the parts of a key, and no text has it. */
const SEPARATOR = 0xfe;

export function keyRequest(name: string, timeZone?: string): ColumnRequest {
  return { name, role: 'key', timeZone };
}

/** One column in which two rows are equal exactly where they are in all of these. */
export function combineKeys(keys: readonly Vector[]): Vector {
  if (keys.length === 1) return keys[0];
  const parts = keys.map((key) => spellKeys(key));
  const [{ length }] = keys;
  const bytes = newTextBytes(parts.reduce((sum, part) => sum + part.offsets[length] + length, 0));
  const offsets = new Uint32Array(length + 1);
  for (let row = 0, end = 0; row < length; row++) {
    for (const part of parts) {
      for (let at = part.offsets[row]; at < part.offsets[row + 1]; at++) bytes[end++] = part.bytes[at];
      bytes[end++] = SEPARATOR;
    }
    offsets[row + 1] = end;
  }
  return textVector({ bytes, offsets });
}

/** The parts of a key that `combineKeys` made. */
export function splitKey(key: Uint8Array): string[] {
  const parts = Buffer.from(key).toString('latin1').split(String.fromCharCode(SEPARATOR));
  return parts.map((part) => Buffer.from(part, 'latin1').toString());
}

export function describeKey(requests: readonly ColumnRequest[], key: readonly unknown[]): string {
  return requests.map(({ name }, at) => `${printable(name)} ${quote(String(key[at]))}`).join(' and ');
}

/** Not 0 for each row that lacks a part of its key, if there may be any. A key that is bad in another way is an error. */
export function findKeyless(keys: Vector[], requests: ColumnRequest[], { placeOf }: Batch): Uint8Array | undefined {
  let keyless: Uint8Array | undefined;
  for (const [at, { flaws }] of keys.entries()) {
    const levels = flawLevels(flaws);
    const row = levels?.indexOf(INVALID) ?? -1;
    if (row >= 0) {
      const { code, reason, option } = flawAt(flaws, row) as Flaw;
      throw new RanksumError(code, reason, { ...placeOf(row), column: requests[at].name, option });
    }
    keyless = keyless?.map((level, own) => level || (levels?.[own] ?? 0)) ?? levels;
  }
  return keyless;
}
