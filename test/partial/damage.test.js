import { describe, expect, test } from 'vitest';
import { Evaluator, RanksumError } from '../../dist/index.js';
import { evaluatorOf } from '../api/shards.js';
import { range } from '../naive/arithmetic.js';
import { expectRefusal } from '../naive/assertions.js';
import { seeded } from '../naive/random.js';
import { bodiesOf, framesOf, partialOf, sealed, TYPES, versionOf } from './container.js';
import { jobs } from './jobs.js';
import { frozen, samples } from './samples.js';

async function expectRefused(bytes, reason, options) {
  const error = await expectRefusal(() => Evaluator.deserialize(bytes, options), 'INVALID_PARTIAL');
  expect(error.message).toMatch(reason);
}

/** A frozen partial with its frames changed and its checksums right. `first(kind)` finds a frame. */
function edited(name, change, version = 1) {
  const frames = framesOf(frozen(name, version));
  change((kind) => frames.find(({ head }) => head.kind === kind), frames);
  return partialOf(frames, version);
}

describe.each([1, 2])('a damaged partial of version %i is refused with the reason', (version) => {
  const bytes = frozen('sketch-weights', version);

  test('cut at any byte', async () => {
    for (const length of range(bytes.length)) await expectRefused(bytes.subarray(0, length), /truncated/);
  });

  test('with a bit flipped in any byte', async () => {
    for (const at of range(bytes.length)) {
      await expectRefused(bytes.with(at, bytes[at] ^ (1 << (at % 8))), /magic|version|damaged|truncated/);
    }
  });

  test('with a whole frame lost', () => {
    const [header, totals] = bodiesOf(bytes).map(({ length }) => length + 8);
    return expectRefused(
      Buffer.concat([bytes.subarray(0, 12 + header), bytes.subarray(12 + header + totals)]),
      /checksum/,
    );
  });

  test.each([
    ['another kind of file', Buffer.from('label,score\n1,0.5\n'), /not a ranksum partial/],
    ['no bytes at all', 'day.part', /expected a Uint8Array/],
    ['two in one', Buffer.concat([bytes, bytes]), /bytes follow its end/],
    ['a newer version', sealed(bodiesOf(bytes), 4), /version 4.*upgrade/],
    ['a newer metric', edited('sketch', (first) => first('header').head.options.metrics.push('lift')), /newer.*"lift"/],
  ])('%s', (_, given, reason) => expectRefused(given, reason));
});

describe('a length is checked before anything is allocated', () => {
  const withLength = (bytes, at, length) => {
    const copy = Buffer.from(bytes);
    copy.writeUInt32LE(length, at);
    return copy;
  };
  const bodies = bodiesOf(frozen('binary'));
  const inTally = (at, length) => sealed(bodies.with(2, withLength(bodies[2], at, length)));

  test.each([2 ** 27, 2 ** 31, 2 ** 32 - 1])('%i', async (length) => {
    const before = process.memoryUsage().arrayBuffers;
    await expectRefused(withLength(frozen('binary'), 12, length), /truncated|claims/);
    await expectRefused(inTally(0, length), /runs past its frame/);
    await expectRefused(inTally(4 + bodies[2].readUInt32LE() + 1, length), /runs past its frame/);
    expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(2 ** 24);
  });

  test('and small frames that stand for much state meet the memory limit in time', async () => {
    const columns = { labels: [0], scores: [0], weights: [0], by: { id: [0] } };
    const [header, , tally, slices, ...rest] = framesOf(
      evaluatorOf({ intervals: true, folds: 4096 }, columns).serialize(),
    );
    const more = range(20_000).map((id) => ({
      head: { kind: 'slices', slices: [[['id', `more ${id}`]]] },
      arrays: slices.arrays.map((counts) => counts.slice(1)),
    }));
    const bytes = partialOf([header, tally, slices, ...more, ...rest], 3);
    await expectRefusal(() => Evaluator.deserialize(bytes, { memoryLimit: 2 ** 24 }), 'LIMIT_EXCEEDED');
  });
});

describe('with its checksums right', () => {
  const grouped = 'binary-weights-groups';
  const set = (kind, array, value) => (first) => first(kind).arrays[array].fill(value, 0, 1);
  const assign = (kind, fields) => (first) => Object.assign(first(kind).head, fields);
  const without = (kind) => (first, frames) => frames.splice(frames.indexOf(first(kind)), 1);

  test.each([
    ['a NaN score', 'binary', set('bins', 0, NaN)],
    ['scores out of order', 'binary', set('bins', 0, -1)],
    ['more mass than rows', 'binary', set('bins', 1, 200)],
    ['a negative mass', grouped, set('bins', 1, -1)],
    ['rows that no sum counts', 'multiclass-predicted', assign('tally', { rows: 49 })],
    ['three labels', 'binary', assign('totals', { labels: ['-1', '0', '1'] })],
    ['a label that needs a positive', 'binary', assign('totals', { labels: ['1', 'no'] })],
    ['a group without a key', grouped, set('groups', 0, 99)],
    ['a NaN score in a group', grouped, set('groups', 1, NaN)],
    ['a binary label of 2', grouped, set('groups', 2, 2)],
    ['a negative grade', 'ranking', set('groups', 2, -1)],
    ['a row of weight 0', grouped, set('groups', 3, 0)],
    ['a level past the key', 'sketch', assign('bins', { level: 65 })],
    ['more bins than the budget', 'sketch', (first) => Object.assign(first('header').head.options, { sketchBins: 2 })],
    ...['totals', 'keys', 'tally', 'sums', 'bins', 'groups'].map((kind) => [`no ${kind}`, grouped, without(kind)]),
  ])('%s is still refused', (_, name, change) => expectRefused(edited(name, change), /damaged/));

  /** Changes an array of the first piece of a kind of state. */
  const setState = (kind, array, value) => (first, frames) => {
    const state = first('header').head.states[0].findIndex((spec) => spec.kind === kind);
    frames.find(({ head }) => head.state === state).arrays[array].fill(value, 0, 1);
  };

  test.each([
    ['a NaN score', 'folds', setState('histogram', 2, NaN)],
    ['a fold past the last', 'folds', setState('histogram', 5, 4)],
    ['a slice past the last', 'comparison', setState('keptRows', 0, 1)],
    ['more rows than its states hold', 'comparison', set('slices', 0, 61)],
    ['names of columns that cannot be read', 'plan', assign('tally', { origins: ['{'] })],
    ['a note without a message', 'plan', assign('tally', { notes: [{ code: 'X' }] })],
    ['a baseline that is no model', 'plan', (first) => Object.assign(first('header').head.targets[0], { baseline: 2 })],
    ['a comparison that has no baseline', 'comparison', (first) => delete first('header').head.targets[0].baseline],
    ['a report of two models', 'comparison', assign('header', { form: 'report' })],
    ...['tally', 'slices', 'state'].map((kind) => [`no ${kind}`, 'plan', without(kind)]),
  ])('in version 2, %s is still refused', (_, name, change) => expectRefused(edited(name, change, 2), /damaged/));

  const NUMBERS = [0, -0, -1, 1, 2, 0.5, 255, 2 ** 31, 2 ** 53, 1e308, Number.MIN_VALUE, Infinity, -Infinity, NaN];
  const VALUES = [...NUMBERS, undefined, null, true, false, '', 'bins', '__proto__', [], ['1'], [[]], {}];

  function changeField(holder, random) {
    const key = random.pick(Object.keys(holder));
    const nested = typeof holder[key] === 'object' && holder[key] !== null && random.below(4) > 0;
    if (nested) changeField(holder[key], random);
    else holder[key] = structuredClone(random.pick(VALUES));
  }

  function changeArray({ arrays }, random, change) {
    const at = random.below(arrays.length);
    if (at < arrays.length) arrays[at] = change(arrays[at]);
  }

  const mutations = [
    ({ head }, random) => changeField(head, random),
    (frame, random) =>
      changeArray(frame, random, (array) => {
        const at = random.below(array.length);
        return array.slice().fill(random.pick(NUMBERS), at, at + 1);
      }),
    (frame, random) => changeArray(frame, random, (array) => array.slice().fill(random.pick(NUMBERS))),
    (frame, random) => changeArray(frame, random, (array) => array.slice(0, random.below(array.length))),
    (frame, random) => changeArray(frame, random, (array) => random.pick(TYPES).from(array)),
    (frame, random) => frame.arrays.splice(random.below(frame.arrays.length), 1),
    (frame, random, frames) => frames.splice(random.below(frames.length), random.below(2), frame),
  ];

  function mutated(bytes, random) {
    if (random.below(4) === 0) {
      const bodies = bodiesOf(bytes);
      const body = random.pick(bodies);
      body[random.below(body.length)] ^= 1 << random.below(8);
      return sealed(bodies, versionOf(bytes));
    }
    const frames = framesOf(bytes);
    random.pick(mutations)(random.pick(frames), random, frames);
    return partialOf(frames, versionOf(bytes));
  }

  // Such a partial may simply hold other rows. It must never give a trap, a hang or an error of the runtime.
  test.each([
    ...Object.keys(samples).map((name) => [name, 1]),
    ...Object.keys({ ...samples, ...jobs }).map((name) => [name, 2]),
  ])('a mutation of %s, of version %i, is refused, or can be read, merged and stored', (name, version) => {
    const bytes = frozen(name, version);
    const before = Evaluator.deserialize(bytes).compute();
    const codes = new Set();
    for (const seed of range(version === 1 ? 150 : 60)) {
      try {
        const evaluator = Evaluator.deserialize(mutated(bytes, seeded(seed)));
        evaluator.compute();
        evaluator.merge(Evaluator.deserialize(evaluator.serialize())).serialize();
      } catch (error) {
        if (!(error instanceof RanksumError)) throw new Error(`seed ${seed}: ${error.stack}`);
        codes.add(error.code);
      }
    }
    expect(codes).toContain('INVALID_PARTIAL');
    expect(Evaluator.deserialize(bytes).compute()).toEqual(before);
  });
});
