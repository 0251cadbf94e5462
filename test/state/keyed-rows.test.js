import { expect, test } from 'vitest';
import { groupTasks } from '../../dist/metrics/group-tasks.js';
import { keyedRows } from '../../dist/state/keyed-rows.js';
import { runNow } from '../../dist/work.js';
import { codedText, textColumn } from '../columns/key-forms.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';
import { groupAuc } from '../naive/lists.js';
import { seeded } from '../naive/random.js';
import {
  batchOf,
  decode,
  fill,
  identity,
  piecesOf,
  read,
  rowsBySlice,
  specOf,
  spilled,
  spillInMemory,
} from './keyed-routes.js';

const AUC = [{ metric: 'groupAuc' }];
const SLICES = 4;

function randomRows(length, groups, keyOf = (id) => `${id * 7919}`) {
  const random = seeded(length);
  return Array.from({ length }, (_, item) => {
    const id = random.below(groups);
    const [grade, weight] = [random.below(2), 1 + random.below(3)];
    return {
      group: keyOf(id),
      item,
      fold: id % 5,
      grade,
      weight,
      scores: [random.below(50) + grade],
      slices: [1 + random.below(3)],
    };
  });
}

function naiveBySlice(rows) {
  return Array.from({ length: SLICES }, (_, slice) => {
    const own = rows.filter(({ slices }) => slice === 0 || slices[0] === slice);
    const [labels, scores, groups, weights] = ['grade', 'scores', 'group', 'weight'].map((field) =>
      own.flatMap((row) => row[field]),
    );
    return groupAuc(labels, scores, { groups, weights });
  });
}

const spec = specOf({ weighted: true, items: true, folds: 5 });

function bySlice(data, limits, ownSpec = spec) {
  const means = read(data, ownSpec, AUC, { sliceCount: SLICES, ...limits });
  return Array.from({ length: SLICES }, (_, slice) => means.mean(0, 0, slice).value);
}

const many = randomRows(3 * 2 ** 16 + 1, 40000);
const expected = naiveBySlice(many);
const asLongs = (keys) => BigInt64Array.from(keys, BigInt);

test('a batch that is longer than a chunk keeps its groups whole, in memory, on disk and stored', () => {
  const data = fill(batchOf(many, SLICES, asLongs), spec, true);
  expectClose(bySlice(data), expected);
  expectClose(bySlice(data, { tasks: 3 }), expected);
  expectClose(bySlice(spilled(data, spec), { taskBytes: 1e6 }), expected);
  expect(keyedRows.footprint(data, spec).movable).toBe(0);
  expectClose(bySlice(decode(piecesOf(data, spec), spec, rowsBySlice(many, SLICES))), expected);
});

test('batches of any size and form merge, through two translations of their slices', () => {
  const [turn, back] = [Uint32Array.of(0, 2, 3, 1), Uint32Array.of(0, 3, 1, 2)];
  const forms = [textColumn, codedText, asLongs, undefined];
  const sizes = [2 ** 14, 2 ** 14 + 1, 2 ** 14 - 1, ...new Array(60).fill(1), ...new Array(70).fill(900), many.length];
  const [turned, data] = [keyedRows.empty(spec), keyedRows.empty(spec)];
  let from = 0;
  for (const [index, size] of sizes.entries()) {
    keyedRows.merge(turned, fill(batchOf(many.slice(from, from + size), SLICES, forms[index % 4]), spec), turn, spec);
    from += size;
  }
  keyedRows.merge(data, structuredClone(turned), back, spec);
  expectClose(bySlice(data, { tasks: 4 }), expected);
  expectClose(bySlice(decode(piecesOf(data, spec), spec, rowsBySlice(many, SLICES))), expected);
});

test('tasks follow their limits, and need no copy of shared rows', () => {
  const tasksOf = (shared, tasks, taskBytes) => [
    ...groupTasks(fill(batch, spec, shared), spec, AUC, { sliceCount: SLICES, tasks, taskBytes }),
  ];
  const batch = batchOf(many, SLICES, asLongs);
  const tasks = tasksOf(false, 2, 5e5);
  expect(tasks.reduce((sum, { rows }) => sum + rows, 0)).toBe(many.length);
  for (const { transfer } of tasks) expect(transfer[0].byteLength).toBeLessThan(5.1e5);
  expect(tasksOf(true, 8, Infinity).map(({ transfer }) => transfer.length)).toEqual(new Array(9).fill(0));
});

test.each([
  ['numbers in steps', (id) => id * 2 ** 32],
  ['texts that differ in the middle', (id) => `https://example.org/${id}/index.html`],
])('%s are spread evenly over the tasks', (_, keyOf) => {
  const plain = specOf();
  const data = fill(
    batchOf(Array.from({ length: 25600 }, (_, id) => ({ group: keyOf(id), grade: 0, scores: [0] }))),
    plain,
  );
  const sizes = Array.from(groupTasks(data, plain, [], { sliceCount: 1, tasks: 1, taskBytes: 1 }), ({ rows }) => rows);
  expect(Math.max(...sizes)).toBeLessThan(150);
});

test('long keys are stored once, in pieces of a few megabytes', () => {
  const rows = randomRows(30, 3, (id) => `${'k'.repeat(2.5e6)}${id}`);
  const pieces = piecesOf(fill(batchOf(rows, SLICES, codedText), spec), spec);
  const sizes = pieces.map(({ arrays }) => arrays.reduce((sum, { byteLength }) => sum + byteLength, 0));
  expect(Math.max(...sizes)).toBeLessThanOrEqual(2 ** 22);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(7.6e6);
  const data = decode(pieces, spec, rowsBySlice(rows, SLICES));
  expect(keyedRows.footprint(data, spec).movable).toBeLessThan(7.6e6);
  expectClose(bySlice(data), naiveBySlice(rows));
});

test('keys that have no UTF-8 of their own stay apart when stored', () => {
  const rows = randomRows(60, 5, (id) => ['', '""', '\ud800', '\ud801', '\ufffd'][id]);
  const data = decode(piecesOf(fill(batchOf(rows, SLICES), spec), spec), spec, rowsBySlice(rows, SLICES));
  expectClose(bySlice(data), naiveBySlice(rows));
});

test('a state that is merged with itself stays small, until one group is too large to read', async () => {
  const plain = specOf();
  const data = fill(batchOf([0, 1].map((grade) => ({ group: 'a', grade, scores: [grade] }))), plain);
  const double = (times) => {
    for (let time = 0; time < times; time++) keyedRows.merge(data, data, identity(1), plain);
  };
  double(17);
  expect(read(data, plain, [{ metric: 'groupRecall', k: 1 }]).mean(0, 0, 0).value).toBe(2 ** -17);
  double(8);
  expect(data.chunks.list.length + data.loose.list.length).toBeLessThan(2000);
  await expectRefusal(() => read(data, plain, AUC, { taskBytes: 1e6 }), 'LIMIT_EXCEEDED');
});

test('a spill that fails loses nothing', () => {
  const data = fill(batchOf(many, SLICES, asLongs), spec);
  let writes = 0;
  const failing = (values) => (++writes === 10 ? expect.fail('the disk is full') : spillInMemory(values));
  expect(() => runNow(keyedRows.spill(data, spec, failing))).toThrow('the disk is full');
  expectClose(bySlice(data), expected);
});

test('keys are shared between fills only where the rows are borrowed', () => {
  const batch = batchOf(randomRows(20, 4), SLICES);
  const keysOf = (context) => fill({ ...batch }, spec, false, context).loose.list[0].columns.groups;
  const [borrowed, copied] = [true, false].map((borrow) => ({ borrow, shared: false }));
  expect(keysOf(borrowed)).toBe(keysOf(borrowed));
  expect(keysOf(copied)).not.toBe(keysOf(copied));
  expect(keysOf(borrowed)).not.toBe(keysOf({ ...borrowed }));
});

test('rows that were stored apart for each slice join later ones, whichever cross their slice is in', () => {
  const rows = randomRows(300, 12);
  const [early, late] = [rows.slice(0, 200), rows.slice(200)];
  const data = fill(batchOf(early.map(({ slices, ...row }) => row)), spec);
  for (const slice of [1, 2, 3]) {
    const own = early.filter(({ slices }) => slices[0] === slice);
    keyedRows.update(data, { ...batchOf(own, SLICES), apart: true }, spec, {});
  }
  const second = batchOf(
    late.map((row) => ({ ...row, slices: [0, ...row.slices] })),
    SLICES,
  );
  keyedRows.merge(data, fill(second, spec), identity(SLICES), spec);
  expectClose(bySlice(data), naiveBySlice(rows));
  expectClose(bySlice(decode(piecesOf(data, spec), spec, rowsBySlice(rows, SLICES))), naiveBySlice(rows));
});

const few = randomRows(20, 4);
const setFirst = (piece, array, value) => (pieces) => {
  pieces[piece].arrays[array] =
    Number.isInteger(value) && value >= 0 ? pieces[piece].arrays[array] : new Float64Array(20);
  pieces[piece].arrays[array][0] = value;
};

test.each([
  ['an unknown piece', (pieces) => Object.assign(pieces[0].head, { part: 'other' })],
  ['no groups', (pieces) => pieces.splice(1, 1)],
  ['no items', (pieces) => pieces.splice(2, 1)],
  ['no rows', (pieces) => pieces.pop()],
  ['rows twice', (pieces) => pieces.push(pieces[3])],
  ['an empty key', setFirst(1, 0, 0)],
  ['a key past the bytes', setFirst(1, 0, 1000)],
  ['a length that wraps', setFirst(1, 0, 2 ** 32 - 1)],
  ['an unknown group', setFirst(3, 0, 4)],
  ['an unknown item', setFirst(3, 1, 20)],
  ['a negative grade', setFirst(3, 2, -1)],
  ['an infinite grade', setFirst(3, 2, Infinity)],
  ['a weight of 0', setFirst(3, 3, 0)],
  ['an unknown fold', setFirst(3, 4, 5)],
  ['a score that is NaN', setFirst(3, 6, NaN)],
  ['an unknown slice', setFirst(3, 7, SLICES)],
  ['a row in one slice twice', ([, , , { arrays }]) => arrays.push(Uint8Array.of(...arrays[7], ...arrays.pop()))],
  ['a missing array', (pieces) => pieces[3].arrays.pop()],
  ['keys without bytes', (pieces) => pieces[1].arrays.pop()],
  ...[0, 1, 2, 3, 4, 5, 6, 7].flatMap((at) => [
    [
      `a short array ${at}`,
      (pieces) => pieces[3].arrays.splice(at, 1, new pieces[3].arrays[at].constructor(19).fill(1)),
    ],
    [`a signed array ${at}`, (pieces) => pieces[3].arrays.splice(at, 1, new Int32Array(20).fill(1))],
  ]),
])('pieces with %s are refused', async (_, damage) => {
  const pieces = piecesOf(fill(batchOf(few, SLICES), spec), spec);
  damage(pieces);
  await expectRefusal(() => decode(pieces, spec, rowsBySlice(few, SLICES)), 'INVALID_PARTIAL');
});

test.each([10, 100000])('the %i entries of a dictionary that no row holds are not kept', (unused) => {
  const rows = randomRows(2 ** 14, 3000, (id) => `u${id}`);
  const spare = Array.from({ length: unused }, (_, id) => `spare ${id}`);
  const withSpare = (keys) => {
    const column = codedText([...keys, ...spare]);
    return { ...column, length: keys.length, picks: column.picks.subarray(0, keys.length) };
  };
  const [data, bare] = [withSpare, codedText].map((keysOf) => fill(batchOf(rows, SLICES, keysOf), spec));
  expect(keyedRows.footprint(data, spec)).toEqual(keyedRows.footprint(bare, spec));
  expectClose(bySlice(data), naiveBySlice(rows));
});
