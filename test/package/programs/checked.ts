// What the types must refuse, and the calls beside them that they must take.
import { check, compare, Evaluator, evaluate, type Report, rocAuc } from 'ranksum/core';
import { assertPassed, toHtml } from 'ranksum/report';

const columns = { labels: [0, 1], scores: [0.1, 0.9] };
const rows = [{ clicked: 1, old: 0.5, next: 0.7 }];
const models = { label: 'clicked', baseline: 'old', candidate: 'next' };
const names: string[] = ['rocAuc'];

export const report: Promise<Report> = evaluate(columns, { metrics: ['rocAuc', 'ndcg@10', 'default'] });
evaluate(columns, { metrics: names });
evaluate(rows, { label: 'clicked', score: 'old', intervals: true });
compare(rows, { ...models, metrics: ['logLoss'], requireEach: ['logLoss.low<=0'] });
check(rows, {
  targets: { click: { label: 'clicked', models: { live: 'old', wide: { score: 'next', logits: true } } } },
});
report.then(assertPassed);
export const page: Promise<string> = compare(rows, models).then((result) => toHtml(result, { title: 'Monday' }));

// @ts-expect-error
toHtml(report);
// @ts-expect-error
evaluate(columns, { metrics: ['rocAUC'] });
// @ts-expect-error
evaluate(columns, { metrics: ['rocAuc', 'ndgc@10'] });
// @ts-expect-error
compare(rows, { ...models, metrics: ['logloss'] });
// @ts-expect-error
new Evaluator({ metrics: ['auc'] });
// @ts-expect-error
evaluate(columns, { mode: 'roughly' });
// @ts-expect-error
rocAuc([0, 1], [0.1, 0.9], { wieghts: [1, 1] });
