import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { jsonPieces } from '../../dist/cli/json.js';
import { assertPassed, toCsv, toHtml, toMarkdown, toText } from '../../dist/report.js';
import { curves, decision, gated, plan, planWithText, report, slice, TABLES } from './reports.js';

const WRITERS = [toText, toMarkdown, toHtml, toCsv];

test('assertPassed throws the verdict with its reasons', () => {
  expect(() => assertPassed(decision())).toThrow(/^FAILED: 1 of 2 gates did not hold\n +rocAuc\.high>=0 .*country=JP/);
  expect(() => assertPassed(plan({ click: { wide: decision() } }))).toThrow(/\n +target click, model wide: /);
  expect(assertPassed(gated(report(), { gate: 'rocAuc>0.5', passed: true, value: 0.75 }))).toBeUndefined();
});

test('assertPassed throws where nothing was judged', () => {
  for (const result of [report(), plan({ watch: { live: report() } })])
    expect(() => assertPassed(result)).toThrow('no gate');
  expect(() => assertPassed(Promise.resolve(decision()))).toThrow('await it');
  for (const other of [undefined, { passed: true }, { metrics: { loss: 1 } }])
    expect(() => assertPassed(other)).toThrow('expected a result');
});

test('a result that was stored as JSON is written as the result itself is', () => {
  const metrics = { rocAuc: NaN, logLoss: Infinity };
  const slices = [slice({ app: null, Infinity: 'Infinity' }, { metrics })];
  const own = gated(report({ metrics, slices, curves: curves(9) }), { gate: 'rocAuc>0', passed: false, value: NaN });
  for (const result of [own, plan({ by: { model: own } }), planWithText('Infinity')]) {
    const stored = JSON.parse([...jsonPieces(result)].join(''));
    for (const write of WRITERS) expect(write(stored)).toBe(write(result));
  }
  expect(toCsv(own)).toContain('logLoss,Infinity');
});

test('text in any field of a stored result stays text', () => {
  const TEXT = '\x1b<q>';
  const own = { ...TABLES, thresholds: { rocAuc: 0.5 }, bounds: { rocAuc: [0.7, 0.8] } };
  const withText = (value) => {
    if (value === null || typeof value !== 'object') return [TEXT];
    const replaced = (key, inner) => Object.assign(structuredClone(value), { [key]: inner });
    return Object.keys(value).flatMap((key) => withText(value[key]).map((inner) => replaced(key, inner)));
  };
  for (const result of [decision(), report({ ...own, slices: [slice({ app: 'a' }, own)] })].flatMap(withText)) {
    for (const write of WRITERS) {
      let output = '';
      try {
        output = write(result, { details: true });
      } catch {
        // A refusal writes nothing.
      }
      expect(output).not.toContain(write === toHtml ? '<q>' : '\x1b');
    }
  }
});

test('CommonJS has the same entry', () => {
  const required = createRequire(import.meta.url)('../../dist/cjs/report.js');
  for (const write of WRITERS) expect(required[write.name](decision())).toBe(write(decision()));
});
