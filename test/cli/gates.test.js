import { expect, test } from 'vitest';
import { parseGate } from '../../dist/plan/gate.js';
import { judgeGates } from '../../dist/run/result/verdict.js';
import { example, SMALL, workspace } from './command.js';

/** The model is upside down in `auto`, which is too small to be judged. */
const BLIND = `label,score,kind\n${'1,.9,food\n0,.1,food\n1,.8,toys\n0,.3,toys\n'.repeat(60)}${'1,.1,auto\n0,.9,auto\n'.repeat(20)}`;
const { run, json } = workspace({ 'small.csv': SMALL, 'clicks.csv': example(3000), 'blind.csv': BLIND });

test.each([
  ['rocAuc>=0.75', 0.75, undefined, true],
  ['rocAuc>0.75', 0.75, undefined, false],
  [' rocAuc <= 7.5e-1 ', 0.75, undefined, true],
  ['rocAuc<0.75', 0.75, undefined, false],
  ['rocAuc>=-1', NaN, undefined, false],
  ['rocAuc<=Infinity', NaN, undefined, false],
  ['rocAuc>=0.7', 0.75, [0.7, 0.8], true],
  ['rocAuc>=0.71', 0.75, [0.7, 0.8], false],
  ['rocAuc<=0.79', 0.75, [0.7, 0.8], false],
])('%s on %d within %j: %s', (gate, rocAuc, bounds, passed) => {
  const all = { own: { rows: 1, metrics: { rocAuc }, bounds: { rocAuc: bounds }, spreads: {}, notes: [] } };
  expect(judgeGates({ overall: [parseGate(gate)], each: [] }, [all], {}, [{ droppedRows: 0 }]).gates).toMatchObject([
    { passed },
  ]);
});

test('a gate adds its metric, once', async () => {
  const report = await json('eval small.csv --metrics logLoss,ks --require ks>0.1 --require fBeta@2>0');
  expect(Object.keys(report.metrics)).toEqual(['logLoss', 'ks', 'fBeta@2']);
  const names = Object.keys((await json('eval small.csv --require ks>0.1 --require rocAuc>0')).metrics);
  expect([names[0], names.at(-1)]).toEqual(['rocAuc', 'ks']);
});

test('a failed gate exits with 3, says why, and leaves the report whole', async () => {
  const { status, stdout, stderr } = await run('eval small.csv --json --require rocAuc>=0.8 --require logLoss<1');
  expect({ status, stderr }).toEqual({ status: 3, stderr: 'ranksum: rocAuc>=0.8 failed: the value is 0.75\n' });
  expect(JSON.parse(stdout).metrics.rocAuc).toBe(0.75);
});

test('an undefined value fails its gate', async () => {
  const { status, stdout, stderr } = await run('eval - --json --require rocAuc<=1', 'label,score\n1,0.5\n');
  expect({ status, stderr }).toEqual({
    status: 3,
    stderr:
      'ranksum: rocAuc<=1 failed: the value is undefined (all rows are of one class, and it needs some of each)\n',
  });
  expect(JSON.parse(stdout).metrics.rocAuc).toBeNull();
});

test("a sketch's gate must hold across its bounds", async () => {
  const sketch = 'eval clicks.csv --mode sketch --sketch-bins 256 --metrics rocAuc';
  const { metrics, bounds } = await json(sketch);
  expect((await run(`${sketch} --require rocAuc>=${bounds.rocAuc[0]}`)).status).toBe(0);
  expect((await run(`${sketch} --require rocAuc>=${metrics.rocAuc}`)).status).toBe(3);
});

test('under compare, a gate is on candidate - baseline', async () => {
  const comparison = await json('compare small.csv --baseline old --candidate score --require difference.rocAuc>=0.5');
  expect(comparison).toMatchObject({ differences: { rocAuc: 0.5 }, rocAucTest: { difference: 0.5 } });
  const { status, stdout, stderr } = await run(
    'compare small.csv --baseline score --candidate old --require rocAuc>=0',
  );
  expect(status).toBe(3);
  expect(stdout).toMatch(/rocAuc +0\.750000 +0\.250000 +-0\.500000\n.*DeLong/s);
  expect(stderr).toContain('candidate - baseline is -0.5');
});

test.each(['', ' --markdown -', ' --html -', ' --csv -'])(
  'an unjudged slice is named, and ranked first:%s',
  async (form) => {
    const line = `eval blind.csv --by kind --intervals --metrics rocAuc --require-each rocAuc>=0.9${form}`;
    for (const [more, expected] of [
      ['', 3],
      [' --max-unjudged 0.15', 0],
    ]) {
      const { status, stdout, stderr } = await run(line + more);
      expect(status).toBe(expected);
      const text = form.includes('csv') ? stderr : stdout;
      expect(text).toMatch(/could not judge .?kind=auto.? \(it has 40 rows, and .?--min-rows.? is 100\)/);
      if (!form.includes('csv'))
        expect(text).toMatch(/worst first(?:(?!kind=).)*kind=auto(?:(?!kind=food).)*unjudged/s);
    }
  },
);
