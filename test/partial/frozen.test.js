// Users keep their partials. If a test here fails, the source is wrong: never write these files again.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Evaluator } from '../../dist/index.js';
import { KINDS } from '../../dist/state/kinds.js';
import { evaluatorOf } from '../api/shards.js';
import { expectClose } from '../naive/assertions.js';
import { framesOf, partialOf, versionOf, withoutSources } from './container.js';
import { jobs, jobsOfVersion3, partialOfJob } from './jobs.js';
import { frozen, frozenFile, samples } from './samples.js';

const asText = (_, value) => (typeof value === 'number' && !Number.isFinite(value) ? String(value) : value);

// Intervals are made by today's methods. The folds behind them show in the jackknife's standard errors.
const NEW_ERRORS = /^(ks|medianAbsoluteError|positives|totalWeight)$/;
const withoutEnds = (gate) => (/\.(low|high)/.test(gate.gate) ? [gate.gate, gate.judged] : gate);

/** Takes the intervals out of two results. Today's rules withhold a few more, and grant a few more. */
function expectSameErrors(today, then) {
  if (then.intervals) {
    const shared = Object.keys(then.intervals).filter((metric) => metric in today.intervals);
    expect(2 * shared.length).toBeGreaterThanOrEqual(Object.keys(then.intervals).length);
    for (const metric of shared.filter((name) => !NEW_ERRORS.test(name)))
      expectClose(today.intervals[metric].standardError, then.intervals[metric].standardError, metric);
    today.intervals = then.intervals = null;
  }
  for (const [key, part] of Object.entries(then)) if (part instanceof Object) expectSameErrors(today[key] ?? {}, part);
}

const WORDING = ['message', 'reason'];

/** The wording of a note may change. A gate keeps its value, but now also fails for what went unjudged or was dropped. */
function revive(key, value) {
  if ([...WORDING, 'unjudged', 'passed'].includes(key)) return undefined;
  if (key === 'gates') return value.filter(({ implied }) => !implied).map(withoutEnds);
  if (key === 'notes') return value.filter(({ code }) => !['NO_INTERVAL', 'ONLY_PREDICTED'].includes(code));
  return ['NaN', 'Infinity', '-Infinity'].includes(value) ? Number(value) : value;
}

function expectFrozenResult(name, version) {
  const result = Evaluator.deserialize(frozen(name, version)).compute();
  const texts = [JSON.stringify(result, asText), readFileSync(frozenFile(`${name}.json`, version), 'utf8')];
  const [today, then] = texts.map((text) => JSON.parse(text, revive));
  // A report once named its columns only in some cases.
  if (!then.columns) delete today.columns;
  // DeLong's test was once given for rows that share a unit.
  if (then.notes?.[0]?.code === 'NOT_INDEPENDENT')
    Object.assign(then, { rocAucTest: null, notes: [{ code: 'NO_TEST' }] });
  expectSameErrors(today, then);
  expectClose(today, then);
}

function expectDocumented(bytes) {
  expect(partialOf(framesOf(bytes), versionOf(bytes)).equals(bytes)).toBe(true);
}

describe.each([1, 2])('of version %i', (version) => {
  describe.each(Object.entries(samples))('the partial %s', (name, [options, columns]) => {
    test('gives the report that it gave when it was written', () => expectFrozenResult(name, version));

    test("merges with today's, and takes more rows", () => {
      const mixed = Evaluator.deserialize(frozen(name, version)).merge(evaluatorOf(options, columns)).update(columns);
      expectClose(mixed.compute(), evaluatorOf(options, columns, columns, columns).compute());
    });

    test("and today's are both in the documented container", () => {
      expect(versionOf(frozen(name, version))).toBe(version);
      for (const bytes of [frozen(name, version), evaluatorOf(options, columns).serialize()]) expectDocumented(bytes);
    });
  });
});

describe.each(Object.entries(jobs))('of version 2, the partial %s', (name, job) => {
  test('gives the result that it gave when it was written', () => expectFrozenResult(name, 2));

  test("merges with today's, whose units have the same folds", async () => {
    const today = await partialOfJob(job);
    expectDocumented(today);
    const merged = (bytes) => () => Evaluator.deserialize(bytes).merge(Evaluator.deserialize(today)).compute();
    if (job[1].item) expect(merged(frozen(name, 2))).toThrow(/"doc \d+"/);
    else {
      const both = [frozen(name, 2), withoutSources(today)].map((bytes) => merged(bytes)());
      // A row once had the fold of its place, so there only the values agree.
      expectClose(...both.map((result) => (name === 'folds-of-rows' ? result.metrics : result)));
    }
  });
});

describe('of version 3', () => {
  const all = { ...jobs, ...jobsOfVersion3 };

  test.each(Object.keys({ ...samples, ...all }))(
    '%s gives the whole result that it gave when it was written',
    (name) => {
      const today = JSON.stringify(Evaluator.deserialize(frozen(name, 3)).compute(), asText);
      const texts = [today, readFileSync(frozenFile(`${name}.json`, 3), 'utf8')];
      expectClose(
        ...texts.map((text) => JSON.parse(text, (key, value) => (WORDING.includes(key) ? undefined : value))),
      );
    },
  );

  test.each(Object.entries(all))(
    "%s knows today's partial of its file, and merges with any other",
    async (name, job) => {
      const today = await partialOfJob(job);
      const merge = (bytes) => Evaluator.deserialize(frozen(name, 3)).merge(Evaluator.deserialize(bytes));
      expect(() => merge(today)).toThrow(/rows\.jsonl/);
      expect(versionOf(merge(withoutSources(today)).serialize())).toBeGreaterThanOrEqual(3);
    },
  );
});

test("a stored plan's gates are judged by today's rules", () => {
  const { passed, targets } = Evaluator.deserialize(frozen('plan', 2)).compute();
  expect([passed, targets.watch.live.passed]).toEqual([false, undefined]);
  expect(targets.click.next.gates).toMatchObject([
    { gate: 'rocAuc.high>=0', passed: false },
    { gate: 'droppedShare<=0.01', passed: false, value: 1 / 60, implied: true },
  ]);
});

test('a stored gate that is now ambiguous opens as one on the difference', () => {
  const frames = framesOf(frozen('comparison', 2));
  for (const { options } of frames[0].head.targets[0].heads) options.require = ['logLoss<=0.5', 'rocAuc>=0'];
  const { gates, differences } = Evaluator.deserialize(partialOf(frames, 2)).compute();
  expect(gates.slice(0, 2).map(({ gate, value }) => [gate, value])).toEqual([
    ['difference.logLoss<=0.5', differences.logLoss],
    ['rocAuc>=0', differences.rocAuc],
  ]);
});

test('every kind of state is frozen', () => {
  const headers = Object.keys({ ...samples, ...jobs }).map((name) => framesOf(frozen(name, 2))[0].head);
  const kinds = new Set(headers.flatMap(({ states }) => states.flat().map(({ kind }) => kind)));
  // Only explain keeps the rows of a search, and it has no partials.
  expect(kinds.add('searchRows')).toEqual(new Set(Object.keys(KINDS)));
});
