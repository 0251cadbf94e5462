// Refuses an option that was plainly meant for a metric which cannot take it, since the value would answer another
// question. An option that does not concern a metric stays ignored, so that one set of options can serve many.
import { option, printable } from '../errors.js';
import { invalidOption } from '../options/rules.js';
import { hasTwoClasses, type Settings } from '../options/settings.js';
import { hasClassValues, type Request } from './metric.js';

/** What is asked of one model, and of which columns. */
export interface Question {
  settings: Settings;
  requests: readonly Request[];
  /** Absent without groups. They are `needed` where they also serve the intervals or tell the items' lists apart. */
  groups?: 'given' | 'needed';
  /** Where decisions come from: predicted labels, each row's highest score, or a threshold. */
  decider: 'given' | 'highest' | 'threshold';
}

interface Rule {
  option: 'group' | 'k' | 'threshold' | 'scoreThreshold' | 'positive' | 'binEdges';
  /** Whether the option has an effect on some part of the result. */
  isUsed(question: Question): boolean;
  /** What the metric does in place of heeding the option, and what to ask for. */
  advise(request: Request, question: Question): string | undefined;
}

/** By metric: the one that does for each group what it does for all rows. */
const PER_GROUP: Record<string, string | undefined> = {
  rocAuc: 'groupAuc',
  gini: 'groupAuc',
  averagePrecision: 'meanAveragePrecision',
  precisionAtK: 'groupPrecision',
  recallAtK: 'groupRecall',
};

const takesK = ({ metric }: Request): boolean => metric.parameter?.option === 'k';

function adviseGroups(request: Request, { settings, requests }: Question): string | undefined {
  const { label, metric } = request;
  const meant = hasTwoClasses(settings) ? PER_GROUP[metric.name] : undefined;
  if (!meant || requests.some((other) => other.metric.name === meant)) return undefined;
  const remedy = `for the mean over groups use ${meant}${takesK(request) ? label.slice(metric.name.length) : ''}`;
  return `ranks all rows as one list, whatever their groups: ${remedy}, or leave the groups out`;
}

/** The metric that does for the top k what this one does for all rows. */
function findTopK(name: string, { settings: { task }, groups }: Question): string | undefined {
  const isOfHits = ['accuracy', 'balancedAccuracy', 'precision', 'recall', 'f1', 'fBeta'].includes(name);
  if (task === 'multiclass') return isOfHits ? 'topKAccuracy' : undefined;
  const ofAll = name === 'recall' ? 'recallAtK' : 'precisionAtK';
  if (task === 'multilabel') return isOfHits ? `${PER_GROUP[ofAll]}, on a row for each class` : undefined;
  if (name === 'averagePrecision') return groups ? PER_GROUP[name] : ofAll;
  return isOfHits ? (groups ? PER_GROUP[ofAll] : ofAll) : undefined;
}

const THRESHOLD: Omit<Rule, 'option'> = {
  isUsed: ({ decider }) => decider === 'threshold',
  advise({ metric }, { settings }) {
    if (metric.family !== 'decisions') return undefined;
    const name = option(settings.threshold === undefined ? 'scoreThreshold' : 'threshold');
    return settings.task === 'multiclass'
      ? `takes no ${name} in the multiclass task, where each row has one predicted class: leave it out`
      : `reads the predicted labels: for the decisions at ${name} give the scores, or leave it out`;
  },
};

const RULES: Rule[] = [
  {
    option: 'group',
    isUsed: ({ groups, requests }) => groups === 'needed' || requests.some(({ metric }) => metric.family === 'groups'),
    advise: adviseGroups,
  },
  {
    // The top of one list is no mean over lists, even where the groups have another use.
    option: 'group',
    isUsed: () => false,
    advise: (request, question) => (takesK(request) ? adviseGroups(request, question) : undefined),
  },
  {
    option: 'k',
    isUsed: ({ requests }) => requests.some((request) => takesK(request) && request.label === request.metric.name),
    advise({ metric }, question) {
      const meant = findTopK(metric.name, question);
      return meant && `takes no ${option('k')}: for the top ${question.settings.k} use ${meant}, or leave it out`;
    },
  },
  { option: 'threshold', ...THRESHOLD },
  { option: 'scoreThreshold', ...THRESHOLD },
  {
    option: 'positive',
    isUsed: ({ settings }) => hasTwoClasses(settings),
    advise({ label, metric, className }, { settings: { task, positive = '' } }) {
      if (className !== undefined || !hasClassValues(metric, task)) return undefined;
      const remedy = `for one class's own value, a report takes the metric ${label}[${printable(positive)}]`;
      return `is a mean over the classes in the ${task} task, so leave out ${option('positive')}: ${remedy}`;
    },
  },
  {
    option: 'binEdges',
    isUsed: ({ settings }) => settings.include?.includes('calibration') === true,
    advise({ metric }) {
      if (metric.name !== 'expectedCalibrationError' && metric.name !== 'calibrationCurve') return undefined;
      return `takes its bins from ${option('bins')}: ${option('binEdges')} is for a report with ${option('include', 'calibration')}`;
    },
  },
];

function valueIn({ settings, groups }: Question, name: Rule['option']): unknown {
  return name === 'group' ? groups && true : settings[name];
}

/** `all` gives the questions of the whole job, since a plan's option may be there for only some of its models. */
export function checkIgnoredOptions(question: Question, all = (): Question[] => [question]): void {
  for (const rule of RULES) {
    const value = valueIn(question, rule.option);
    if (value === undefined) continue;
    const uses = (other: Question): boolean =>
      String(valueIn(other, rule.option)) === String(value) && rule.isUsed(other);
    if (rule.isUsed(question)) continue;
    for (const request of question.requests) {
      const advice = rule.advise(request, question);
      if (advice && !all().some(uses)) throw invalidOption(`${printable(request.label)} ${advice}`, rule.option);
    }
  }
}
