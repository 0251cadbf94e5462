import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';
import { flawAt, INVALID } from '../../../dist/columns/flaws.js';
import { plainKeys } from '../../../dist/columns/keys.js';
import { RanksumError } from '../../../dist/errors.js';
import { planSplits, readSplit, settleSeam } from '../../../dist/node/io/index.js';

const scratch = mkdtempSync(join(tmpdir(), 'ranksum-io-'));
afterAll(() => rmSync(scratch, { recursive: true }));

export const fixture = (name) => fileURLToPath(new URL(`../../fixtures/formats/${name}`, import.meta.url));

/** Writes files into a new folder, and returns the folder. */
export function folderOf(files) {
  const folder = mkdtempSync(join(scratch, 'case-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const fileOf = (content, name = 'data.csv') => join(folderOf({ [name]: content }), name);

/** Columns are written as "name:role:listLength", and the role is by default the name. */
export function optionsOf(columns = 'label score', options = {}) {
  const requests = columns.split(' ').map((column) => {
    const [name, role = name, listLength] = column.split(':');
    return { name, role, listLength: listLength && Number(listLength) };
  });
  return { columns: requests, header: true, keepMissing: false, ...options };
}

/** A parsed column's values. A flawed row has none. */
export function valuesIn(column) {
  const values = Array.from(plainKeys(column));
  const isFloat = column.store.values?.constructor.name.startsWith('Float');
  return isFloat ? values : values.map((value, row) => (flawAt(column.flaws, row) ? null : value));
}

/** Readers only mark a bad cell. This throws for the first one that a job with these options would refuse. */
function refuseFlaws({ columns, rows, placeOf }, options) {
  for (const [index, { flaws }] of columns.entries()) {
    for (let row = 0; flaws && row < rows; row++) {
      const flaw = flawAt(flaws, row);
      if (!flaw || (options.keepMissing && flaw.level < INVALID)) continue;
      const place = { ...placeOf(row), column: options.columns[index].name, option: flaw.option };
      throw new RanksumError(flaw.code, flaw.reason, place);
    }
  }
}

async function readWhole(split, options) {
  const batches = [];
  const reading = readSplit(structuredClone(split), options);
  for (;;) {
    const { done, value } = await reading.next();
    if (done) return { batches, reached: structuredClone(value) };
    refuseFlaws(value, options);
    batches.push(value);
  }
}

/**
 * Reads each split after the one before it or, with `guesses`, first on its own, as a worker does. Keys come back as
 * their text, which is how they compare.
 */
export async function read(paths, columns, { guesses, ...more } = {}) {
  const options = optionsOf(columns, more);
  const { totalBytes, splits, notes } = await planSplits([paths].flat(), options);
  const result = {
    columns: options.columns.map(() => []),
    batches: [],
    splits: 0,
    again: 0,
    bytes: 0,
    totalBytes,
    notes,
  };
  let after;
  for await (const split of splits) {
    result.splits++;
    result.bytes += split.bytes;
    let outcome = guesses && (await readWhole(split, options).catch(() => undefined));
    if (!outcome || settleSeam(after, outcome.reached) === 'again') {
      result.again++;
      outcome = await readWhole({ ...split, after }, options);
    }
    after = settleSeam(after, outcome.reached);
    for (const batch of outcome.batches) {
      result.batches.push(batch);
      for (const [index, { role }] of options.columns.entries()) {
        const isKey = ['label', 'group', 'slice'].includes(role);
        for (const value of valuesIn(batch.columns[index])) {
          result.columns[index].push(isKey && value !== null ? String(value) : value);
        }
      }
    }
  }
  return result;
}

export const columnsOf = async (...request) => (await read(...request)).columns;

export const errorOf = (...request) =>
  read(...request).then(
    () => Promise.reject(new Error('the input was accepted')),
    (error) => error,
  );
