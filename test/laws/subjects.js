import { parseRequest } from '../../dist/metrics/names.js';
import { registry } from '../../dist/metrics/registry.js';
import { resolveSettings } from '../../dist/options/settings.js';
import { exported } from '../naive/exported.js';
import { oneHot } from '../naive/probabilities.js';

const parameters = { k: 3, beta: 2, fpr: 0.3, precision: 0.55, recall: 0.7, maxFpr: 0.4, quantile: 0.8, power: 1.3 };

/** Each way to ask for each registered metric: its task, its name in a report, and its function over columns. */
export const subjects = registry.flatMap((entry) => {
  const { name, tasks, family, parameter } = entry;
  const forms = parameter?.required ? [] : [[name, {}]];
  if (parameter) {
    // The samples have three classes, which are all in any top three.
    const value = name === 'topKAccuracy' ? 2 : parameters[parameter.option];
    forms.push([`${name}@${value}`, { [parameter.option]: value }]);
  }
  // Any binary metric can join a ranking report, but only those of lists take the grades of its sample.
  const graded = family === 'groups' && !entry.binary;
  // Against one true class a row, cross-entropy is log loss. Its own function, of soft targets, is further down.
  const metric = exported[name === 'crossEntropy' ? 'logLoss' : name];
  return tasks
    .filter((task) => task !== 'ranking' || graded)
    .flatMap((task) =>
      forms.map(([id, own]) => ({
        ...parseRequest(id, resolveSettings({ task })).metric,
        id,
        task,
        call({ labels, scores, weights, groups }, { classes }) {
          const options = { ...own, task, classes, weights, groups: family === 'groups' ? groups : undefined };
          if ((task === 'binary' || task === 'multilabel') && family === 'decisions') options.threshold = 0.5;
          return metric(labels, scores, options);
        },
      })),
    );
});

const binary = (name, weighted, options) => ({
  name,
  id: name,
  task: 'binary',
  weighted,
  call: ({ labels, scores, weights }) => exported[name](labels, scores, { ...options, weights }),
});

/** The functions that a report cannot name, since they give more than a number or take other columns. */
export const unregistered = [
  binary('rocCurve', true),
  binary('precisionRecallCurve', true),
  binary('calibrationCurve', true),
  binary('confusionMatrix', true, { threshold: 0.5 }),
  binary('classReport', true, { threshold: 0.5 }),
  binary('thresholdTable', true, { thresholds: [0.6, 0.25] }),
  binary('gainsTable', true, { bins: 7 }),
  {
    ...binary('populationStability', false),
    call: ({ scores, weights }) =>
      exported.populationStability(scores, Array.from(scores, Math.sqrt), { weights, bins: 3 }),
  },
  binary('rocAucInterval', false),
  {
    ...binary('compareRocAuc', false),
    call: ({ labels, scores, weights }) =>
      exported.compareRocAuc(
        labels,
        scores,
        scores.map((score) => Math.round(score * 3)),
        { weights },
      ),
  },
  {
    ...binary('crossEntropy', true),
    task: 'multiclass',
    call({ labels, scores, weights }, { classes }) {
      const smoothed = oneHot(Array.from(labels, Number), classes).map((share) => 0.7 * share + 0.3 / classes);
      return exported.crossEntropy(smoothed, scores, { classes, weights });
    },
  },
];

/** The metrics that an option turns into another formula. */
export const variants = [
  ['rocAuc', { multiClass: 'ovo' }],
  ['gini', { multiClass: 'ovo', average: 'weighted' }],
  ['cohenKappa', { kappaWeights: 'linear' }],
  ['cohenKappa', { kappaWeights: 'quadratic' }],
].map(([name, options]) => ({
  ...parseRequest(name, resolveSettings({ task: 'multiclass', ...options })).metric,
  id: name,
  task: 'multiclass',
  options,
  call: ({ labels, scores, weights }, { classes }) => exported[name](labels, scores, { ...options, classes, weights }),
}));

/** The names of all the metrics of a task, or of those that `keep` chooses. */
export const metricsOf = (task, keep = () => true) =>
  subjects.filter((subject) => subject.task === task && keep(subject)).map(({ id }) => id);
