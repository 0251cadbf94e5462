// Results have the metrics, the verdict, the targets and the models that were asked for.
import {
  type CheckResult,
  type Comparison,
  check,
  checkFiles,
  compare,
  compareFiles,
  Evaluator,
  evaluate,
  evaluateFiles,
  type Plan,
  type Report,
  type TableOptions,
} from 'ranksum';
import { assertPassed, toText } from 'ranksum/report';

declare const rows: { clicked: number; old: number; next: number }[];
declare const names: string[];
declare const limit: number;
declare const anyOptions: TableOptions;
declare const anyPlan: Plan;
declare function is<Expected>(...values: Expected[]): void;
const models = { label: 'clicked', baseline: 'old', candidate: 'next' };

export async function reports() {
  const report = await evaluate(rows, { metrics: ['rocAuc', 'ndcg@10', 'recall[refund]'], intervals: true });
  is<number>(report.metrics.rocAuc, report.metrics['ndcg@10'], report.metrics['recall[refund]']);
  for (const { metrics, intervals } of report.slices) is<number>(metrics.rocAuc, intervals?.rocAuc.low ?? 0);
  // @ts-expect-error
  report.metrics.rocAUC;
  // @ts-expect-error
  report.slices.map(({ metrics }) => metrics.logLoss);
  // @ts-expect-error
  report.intervals?.logLoss;
  // @ts-expect-error
  is<boolean>(report.passed);

  const gated = await evaluateFiles('a.csv', {
    metrics: ['ks'],
    require: [`rocAuc.low >= ${limit}`, 'rows>10'],
    requireEach: ['recallAtFpr@0.1>=0.5'],
  });
  is<number>(gated.metrics.ks, gated.metrics.rocAuc, gated.metrics['recallAtFpr@0.1'], gated.gates.length);
  is<boolean>(gated.passed);
  // @ts-expect-error
  gated.metrics.rows;

  const withDefaults = await evaluate(rows, { metrics: ['default', 'ks'] });
  is<number>(withDefaults.metrics.ks);
  const open = [
    withDefaults,
    await evaluate(rows),
    await evaluate(rows, { metrics: names }),
    await evaluate(rows, { metrics: ['ks'], require: names }),
    await evaluate(rows, anyOptions),
  ];
  for (const { metrics } of open) is<number | undefined>(metrics.logLoss, metrics[String(limit)]);
  is<Report>(report, gated, ...open);
  toText(report);
  assertPassed(gated);
  return gated;
}

export async function comparisons() {
  const result = await compare(rows, { ...models, metrics: ['rocAuc'], require: ['candidate.pcoc<=1.05'] });
  is<number>(result.differences.rocAuc, result.candidate.metrics.pcoc, result.intervals?.rocAuc.low ?? 0);
  is<number[]>(result.slices.map(({ differences }) => differences.rocAuc));
  is<boolean>(result.passed);
  const sides = await compareFiles('a.csv', { baselineWhere: ['day=1'], candidateWhere: ['day=2'], metrics: ['ks'] });
  // @ts-expect-error
  sides.differences.rocAuc;
  is<Comparison>(result, sides);
  assertPassed(result);
  return result;
}

export async function plans() {
  const result = await check(rows, {
    metrics: ['logLoss'],
    require: ['candidate.meanScore>0'],
    targets: {
      click: { models: { live: 'old', wide: 'next' }, baseline: 'live', require: ['rocAuc>=0'] },
      spend: { models: { live: { score: 'old' } }, task: 'regression', metrics: ['mae'] },
    },
  });
  const { click, spend } = result.targets;
  is<number>(click.wide.differences.logLoss, click.wide.differences.rocAuc, spend.live.metrics.mae);
  is<number>(click.wide.candidate.metrics.meanScore);
  is<boolean>(result.passed, click.wide.passed);
  // @ts-expect-error
  result.targets.clicks;
  // @ts-expect-error
  click.live;
  // @ts-expect-error
  spend.live.differences;
  // @ts-expect-error
  spend.live.metrics.logLoss;
  // @ts-expect-error
  check(rows, { targets: { click: { models: { live: 'old' }, metrics: ['rocAUC'] } } });
  // @ts-expect-error
  check(rows, { targets: { click: { models: { live: 'old' }, lable: 'clicked' } } });

  const ungated = await check(rows, { targets: { click: { models: { live: 'old' } } } });
  // @ts-expect-error
  is<boolean>(ungated.passed);

  const unknown = await checkFiles('a.csv', anyPlan);
  const one = unknown.targets.click?.wide;
  if (one) is<number | undefined>('differences' in one ? one.differences.rocAuc : one.metrics.rocAuc);
  is<CheckResult>(result, unknown, await checkFiles('a.csv', JSON.parse('{}')));
  assertPassed(result);
  return result;
}

export function evaluators() {
  const evaluator = new Evaluator({ metrics: ['rocAuc'], require: ['ks>0'] }).update(rows);
  is<number>(
    evaluator.compute().metrics.rocAuc,
    evaluator.compute({ metrics: ['averagePrecision'] }).metrics.averagePrecision,
  );
  is<boolean>(evaluator.compute().passed);
  // @ts-expect-error
  evaluator.compute().metrics.rocAUC;
  // @ts-expect-error
  evaluator.compute({ metrics: ['averagePrecision'] }).metrics.rocAuc;
  is<number>(new Evaluator({ ...models, metrics: ['ks'] }).compute().differences.ks);
  const planned = new Evaluator({ targets: { click: { models: { live: 'old' }, metrics: ['ks'] } } });
  is<number>(planned.compute().targets.click.live.metrics.ks);
  is<Evaluator>(evaluator, new Evaluator(), evaluator.merge(new Evaluator({ metrics: ['ks'] })));
  toText(evaluator.compute());
  return [evaluator, planned, evaluator.compute()];
}
