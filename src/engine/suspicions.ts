// Input that is valid, but very likely not what was meant. It keeps its value, and gains a note or a warning.
import { PROBABILITIES } from '../columns/numbers.js';
import { option, quote } from '../errors.js';
import { type Request, rowsText } from '../metrics/metric.js';
import { hasTwoClasses } from '../options/settings.js';
import type { Note } from '../results.js';
import type { Agenda } from './agenda.js';
import { DEFAULT_THRESHOLD, deciderOf } from './needs.js';
import type { AskedHead, SliceView } from './view.js';

type Suspicion = (view: SliceView, agenda: Agenda) => Note[];

/** By metric: the one that does for each group what it does for all rows. */
const PER_GROUP: Record<string, string | undefined> = {
  rocAuc: 'groupAuc',
  averagePrecision: 'meanAveragePrecision',
  precisionAtK: 'groupPrecision',
  recallAtK: 'groupRecall',
};

/** The metric that does for the top k what this one does for all. */
function ofTopK(name: string, { settings, shape }: AskedHead): string | undefined {
  if (settings.task === 'regression') return undefined;
  const isOfHits = ['accuracy', 'balancedAccuracy', 'precision', 'recall', 'f1'].includes(name);
  if (!hasTwoClasses(settings)) return isOfHits && settings.task === 'multiclass' ? 'topKAccuracy' : undefined;
  if (name === 'averagePrecision') return shape.groups ? 'meanAveragePrecision' : 'precisionAtK';
  const ofAll = name === 'recall' ? 'recallAtK' : 'precisionAtK';
  return isOfHits ? (shape.groups ? PER_GROUP[ofAll] : ofAll) : undefined;
}

function about(
  requests: readonly Request[],
  code: string,
  messageOf: (request: Request) => string | false | undefined,
): Note[] {
  return requests.flatMap((request) => {
    const message = messageOf(request);
    return message ? [{ code, metric: request.label, message }] : [];
  });
}

const ignoredGroups: Suspicion = ({ head: { shape, requests, settings }, reading }) => {
  if (!shape.groups || !hasTwoClasses(settings)) return [];
  // Groups that serve another metric, or the intervals, were not given for an area under a curve.
  const areUsed =
    reading.intervals ||
    settings.metrics.includes('default') ||
    requests.some(({ metric }) => metric.family === 'groups');
  return about(requests, 'IGNORED_OPTION', ({ label, metric }) => {
    const meant = PER_GROUP[metric.name];
    if (!meant || requests.some((other) => other.metric.name === meant)) return undefined;
    const isTopK = metric.parameter?.option === 'k';
    const remedy = `for the mean over groups, use ${meant}${isTopK ? label.slice(metric.name.length) : ''}`;
    return (!areUsed || isTopK) && `it ranks all rows as one list, and ignores the groups: ${remedy}`;
  });
};

const ignoredK: Suspicion = ({ head }) => {
  const { requests, settings } = head;
  if (
    settings.k === undefined ||
    requests.some(({ label, metric }) => metric.parameter?.option === 'k' && label === metric.name)
  )
    return [];
  return about(requests, 'IGNORED_OPTION', ({ metric: { name } }) => {
    const meant = ofTopK(name, head);
    return meant && `it ignores ${option('k')}: for the top ${settings.k}, use ${meant}`;
  });
};

const ignoredThreshold: Suspicion = ({ head }) => {
  const { settings, requests } = head;
  const name = (['threshold', 'scoreThreshold'] as const).find((key) => key in settings);
  if (!name || !hasTwoClasses(settings) || deciderOf(head) !== 'given') return [];
  const message = `it reads the predicted labels, and ignores ${option(name)}: for decisions at it, give the scores`;
  return about(requests, 'IGNORED_OPTION', ({ metric }) => metric.family === 'decisions' && message);
};

const ignoredInMulticlass: Suspicion = ({ head: { settings } }, { form }) => {
  if (settings.task !== 'multiclass') return [];
  const ofOneClass = `for one class's own values, ${form === 'function' ? 'use classReport' : `set ${option('include', 'classes')}`}`;
  const highest = "a row's predicted class is the one with its highest score";
  return Object.entries({ positive: ofOneClass, threshold: highest, scoreThreshold: highest })
    .filter(([name]) => name in settings)
    .map(([name, advice]) => ({
      code: 'IGNORED_OPTION',
      message: `the multiclass task ignores ${option(name)}: ${advice}`,
    }));
};

/** A function's options stand beside its name, but a report's metric is read on its own. */
const hiddenParameter: Suspicion = ({ head: { requests } }, { form }) =>
  about(form === 'function' ? [] : requests, 'HIDDEN_PARAMETER', ({ label, metric, parameter }) => {
    const name = metric.parameter?.required ? undefined : metric.parameter?.option;
    const isHidden = (name === 'k' || name === 'maxFpr') && parameter !== undefined && label === metric.name;
    return isHidden && `${option(name)} makes this ${label}@${parameter}: name it so, to show it`;
  });

const defaultThreshold: Suspicion = ({ head, sums }) => {
  const { settings, requests } = head;
  const isDefault = settings.threshold === undefined && settings.scoreThreshold === undefined;
  if (!isDefault || settings.logits || settings.trainSampleRate !== undefined || deciderOf(head) !== 'threshold')
    return [];
  const { lowest, highest } = sums.totals().scoreRange;
  const stray = lowest <= highest ? [highest, lowest].find((score) => !PROBABILITIES.accepts(score)) : undefined;
  const remedy = `set ${option('threshold')} or, for logits, ${option('logits')}`;
  const message = `it is at the default threshold of ${DEFAULT_THRESHOLD}, but one score is ${stray}: ${remedy}`;
  if (stray === undefined) return [];
  const notes = about(requests, 'DEFAULT_THRESHOLD', ({ metric }) => metric.family === 'decisions' && message);
  const part = settings.include?.find((name) => name === 'confusion' || name === 'classes');
  if (notes.length > 0 || !part) return notes;
  return [{ code: 'DEFAULT_THRESHOLD', message: `${option('include', part)}: ${message}` }];
};

const noCommonClass: Suspicion = (view) => {
  const { head } = view;
  if (head.meaning === 'multilabel' || head.settings.unknownPredictions) return [];
  if (deciderOf(head) !== 'given' || !head.requests.some(({ metric }) => metric.family === 'decisions')) return [];
  const { classes } = view.table();
  const areBits = classes.every(({ name }) => name === '0' || name === '1');
  if (areBits || classes.some(({ tp, fp, fn }) => tp + fn > 0 && tp + fp > 0)) return [];
  const [label, predicted] = [classes.find(({ fn }) => fn > 0), classes.find(({ fp }) => fp > 0)];
  const found = `the labels, such as ${quote(label?.name)}, and the predictions, such as ${quote(predicted?.name)}`;
  return [{ code: 'NO_COMMON_CLASS', message: `${found}, have no class in common: write the classes in one way` }];
};

const oddGrades: Suspicion = ({ head: { meaning, settings, requests }, reading }) => {
  if (meaning !== 'grade') return [];
  const [count, others] = [reading.tally.counts.negativeGrades[0], reading.tally.counts.otherLabels[0]];
  const readsAsClasses = others > 0 && settings.relevantFrom === undefined;
  const asClasses = `it takes every grade above 0 as positive: to choose the least one, set ${option('relevantFrom')}`;
  return [
    ...(count > 0
      ? [{ code: 'NEGATIVE_GRADE', message: `took the negative grade of ${rowsText(count)} as 0`, count }]
      : []),
    ...about(readsAsClasses ? requests : [], 'GRADES_AS_CLASSES', ({ metric }) => {
      return (metric.family === 'groups' ? metric.binary : metric.direction !== 'none') && asClasses;
    }),
  ];
};

const SUSPICIONS = [
  ignoredGroups,
  ignoredK,
  ignoredThreshold,
  ignoredInMulticlass,
  hiddenParameter,
  defaultThreshold,
  noCommonClass,
  oddGrades,
];

/** `view` is of all rows. */
export function suspicionsOf(view: SliceView, agenda: Agenda): Note[] {
  return SUSPICIONS.flatMap((suspicion) => suspicion(view, agenda));
}
