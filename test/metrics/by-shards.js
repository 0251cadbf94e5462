import { Evaluator } from '../../dist/index.js';
import { registry } from '../../dist/metrics/registry.js';
import { range } from '../naive/arithmetic.js';
import { take } from '../naive/datasets.js';

/** Each row goes to an evaluator of its own. They are stored, and merged from the last to the first. */
function reportOf({ name, family, tasks }, labels, second, { weights, groups, ...rest } = {}, include = 'thresholds') {
  const decided = family === 'decisions' && rest.threshold === undefined && rest.classes === undefined;
  const columns = { labels, [decided ? 'predicted' : 'scores']: second, weights, groups };
  const task = tasks?.[0] === 'regression' ? 'regression' : undefined;
  const options = { task, ...rest, metrics: [name], include: [include] };
  return range(labels.length)
    .map((row) => Evaluator.deserialize(new Evaluator(options).update(take(columns, [row])).serialize()))
    .reduceRight((total, shard) => total.merge(shard))
    .compute();
}

const scalar = (metric) => (labels, second, options) => {
  const { metrics, thresholds } = reportOf(metric, labels, second, options);
  const [value, threshold] = [metrics[metric.name], thresholds[metric.name]];
  return threshold === undefined ? value : { value, threshold };
};

const curve = (name) => (labels, scores, options) =>
  reportOf({ name: 'rocAuc' }, labels, scores, options, 'curves').curves[name];

/** The library's functions again, each by the longest route to a report. */
export const byShards = {
  ...Object.fromEntries(registry.map((metric) => [metric.name, scalar(metric)])),
  rocCurve: curve('roc'),
  precisionRecallCurve: curve('precisionRecall'),
  calibrationCurve: curve('calibration'),
  confusionMatrix: (labels, second, options) =>
    reportOf({ name: 'accuracy', family: 'decisions' }, labels, second, options, 'confusion').confusion,
};
