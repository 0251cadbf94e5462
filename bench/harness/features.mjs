// Every feature, as the options of a job on the `shop` input of bench/python/inputs.py. Each checks its first metric.
// `call` gives a function's name and options, where one function does the same job.

const BINARY = { label: 'bought', score: 'p' };
const AMOUNTS = { task: 'regression', label: 'spent', score: 'expected' };
const CLASSES = { label: 'kind', score: 'kinds', classes: 5 };
const NAMES = { task: 'multiclass', label: 'aisle', predicted: 'guess' };
const LISTS = { task: 'ranking', label: 'grade', score: 'p', group: 'search' };
const TWO_MODELS = { label: 'bought', baseline: 'before', candidate: 'p' };
const PARAMETERS = { recallAtFpr: 'fpr', fprAtRecall: 'recall', pinballLoss: 'quantile', tweedieDeviance: 'power' };

/** Single metrics, such as `ndcg@10`, on the same columns. */
function metrics(columns, names, suffix = '') {
  return names.split(' ').map((metric) => {
    const [name, parameter] = metric.split('@');
    const call = { name, ...(parameter && { [PARAMETERS[name] ?? 'k']: Number(parameter) }) };
    return [metric + suffix, { options: { ...columns, metrics: [metric] }, call }];
  });
}

const job = (options, verb = 'evaluate') => ({ options: { metrics: ['rocAuc', 'logLoss'], ...options }, verb });

export const FEATURES = Object.fromEntries([
  ...metrics(BINARY, 'rocAuc averagePrecision ks recallAtFpr@0.1 minimumCost bestFBeta precisionAtK@100'),
  ...metrics(BINARY, 'logLoss brierScore pcoc normalizedEntropy expectedCalibrationError'),
  ...metrics({ ...BINARY, threshold: 0.3 }, 'accuracy f1 mcc'),
  ...metrics({ ...BINARY, weight: 'w' }, 'rocAuc logLoss', ', weighted'),
  ...metrics({ ...BINARY, group: 'customer' }, 'groupAuc'),
  ...metrics(LISTS, 'ndcg@10 meanAveragePrecision mrr'),
  ...metrics(AMOUNTS, 'mae rmse mape rmsle r2 pinballLoss@0.9 tweedieDeviance@1.5 medianAbsoluteError concordance'),
  ...metrics(CLASSES, 'accuracy logLoss topKAccuracy@2 rocAuc', ', of classes'),
  ...metrics(NAMES, 'f1 cohenKappa', ', of names'),
  ['the default report', job({ ...BINARY, metrics: ['default'] })],
  ['curves and tables', job({ ...BINARY, include: ['curves', 'calibration', 'gains', 'confusion'] })],
  ['slices', job({ ...BINARY, by: ['town', 'channel'] })],
  ['slices of classes', job({ ...CLASSES, metrics: ['accuracy', 'f1', 'logLoss'], by: ['town'] })],
  ['slices of lists', job({ ...LISTS, metrics: ['ndcg@10'], by: ['channel'] })],
  ['cut', job({ ...BINARY, by: ['age'], cut: { age: [25, 40, 65] } })],
  ['where', job({ ...BINARY, where: ['channel=app', 'age>=30'] })],
  ['trials', job({ label: 'clicks', trials: 'views', score: 'p' })],
  ['a sketch', job({ ...BINARY, mode: 'sketch', metrics: ['logLoss', 'rocAuc'] })],
  ['intervals by row', job({ ...BINARY, intervals: true })],
  ['intervals by unit', job({ ...BINARY, unit: 'customer' })],
  ['intervals of amounts', job({ ...AMOUNTS, metrics: ['mae', 'r2'], unit: 'customer' })],
  ['gates on slices', job({ ...BINARY, by: ['channel'], unit: 'customer', requireEach: ['rocAuc.low>0.5'] })],
  ['two models', job(TWO_MODELS, 'compare')],
  ['two models by unit', job({ ...TWO_MODELS, unit: 'customer' }, 'compare')],
  ['two sides', job({ ...BINARY, baselineWhere: ['channel=app'], candidateWhere: ['channel=web'] }, 'compare')],
  ['drift', job({ ...TWO_MODELS, metrics: ['populationStability'] }, 'compare')],
  ['explain', { options: { ...TWO_MODELS, search: ['town', 'channel', 'age'] }, verb: 'explain' }],
]);
