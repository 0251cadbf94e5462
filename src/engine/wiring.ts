// From a draft to its job, and to the columns that the job reads from a table or from files.

import { findCut } from '../columns/cut.js';
import { labelOfText } from '../columns/key-text.js';
import { type ColumnRequest, isNumeric, WORD } from '../columns/request.js';
import type { Shape } from '../columns/shape.js';
import type { Key } from '../columns/types.js';
import { option } from '../errors.js';
import { needsScores } from '../metrics/metric.js';
import { parseMetricName } from '../metrics/names.js';
import { invalidOption } from '../options/rules.js';
import { settingsOf } from '../options/settings.js';
import type { AllOptions } from '../options/types.js';
import type { ColumnNames } from '../results.js';
import { agendaOf } from './agenda.js';
import { checkModelColumns, checkRanks, checkTargetOptions, type ModelColumns } from './ambiguities.js';
import { atHead, type Draft, type DraftTarget } from './draft.js';
import type { Job, Target } from './job.js';
import { labelRequests } from './label-requests.js';
import type { Layout } from './layout.js';
import type { Origin } from './report.js';
import { type Choice, checkFilled, choiceOf, choosesRows, NO_LABELS, type SameColumn } from './rows/choice.js';

/** Which of the columns that are read is which, by index. */
export interface TargetWiring {
  /** `NO_LABELS` where none are read. */
  labels: number;
  /** By model: its column of scores, its column for each class, or none. */
  scores: number[][];
  predicted: (number | undefined)[];
  /** Where labels have a column per class: those of the true labels, and then each model's predicted ones. */
  perClass?: (number[] | undefined)[];
  weights?: number;
  groups?: number;
  units?: number;
  items?: number;
  by: [name: string, index: number][];
  choice: Choice;
  /** The columns' names, for the tally. */
  origin: string;
}

/** Plain data. */
export interface Wiring {
  /** Each column once, however many heads read it. */
  requests: ColumnRequest[];
  targets: TargetWiring[];
  /** Whether a missing value is handed on, for a target to drop, fill or refuse. */
  keepMissing: boolean;
}

export interface WiredJob {
  job: Job;
  layout: Layout;
  wiring: Wiring;
}

/** By column: the length of its lists. Where it has none, 1 if it has a number, else `WORD` if it has a word, else 0. */
export type ListLengths = ReadonlyMap<string, number>;

/** An origin with the rest of what an evaluator needs to read more rows in the same way. */
export interface FullOrigin extends Origin {
  more?: Pick<AllOptions, 'item' | 'trials' | 'fill'>;
}

/** An option names a label as the rows spell it, so "True" and "1.0" go the way that their own values do. */
export function withLabelKeys<Options extends Pick<AllOptions, 'positive' | 'classes' | 'timeZone'>>(
  options: Options,
): Options {
  const { positive, classes, timeZone } = options;
  const spell = (key: Key): Key => (typeof key === 'string' ? (labelOfText(key, false, timeZone) ?? key) : key);
  return {
    ...options,
    positive: positive === undefined ? undefined : spell(positive),
    classes: Array.isArray(classes) ? classes.map(spell) : classes,
  };
}

/** The columns of scores: "score", unless the predicted labels serve all that is asked for. */
function scoresOf({ score, rank, predicted, metrics }: AllOptions): string[] {
  if (rank !== undefined) return [rank];
  const readsScores = (name: string): boolean => name !== 'default' && needsScores(parseMetricName(name).metric);
  return [score ?? (predicted === undefined || metrics?.some(readsScores) ? 'score' : [])].flat();
}

function isMulticlass({ task, classes }: AllOptions): boolean {
  return task === 'multiclass' || task === 'multilabel' || (task === undefined && classes !== undefined);
}

/** Whether the options of a comparison of two classes would suit columns of predicted labels too. */
function mayCompareLabels({ task, positive, metrics = ['default'] }: AllOptions): boolean {
  const suits = (name: string): boolean =>
    name === 'default' ? positive !== undefined : !needsScores(parseMetricName(name).metric);
  return (task ?? 'binary') === 'binary' && metrics.every(suits);
}

/** The columns whose first rows have to be seen before the job is known: they may hold lists, numbers or words. */
export function columnsToPeek({ form, targets }: Draft): string[] {
  const columns = targets.flatMap(({ heads, side }) =>
    heads.flatMap(({ options }) => {
      const scores = scoresOf(options);
      const mayHoldLabels = form === 'comparison' && !side;
      const isOpen = isMulticlass(options)
        ? options.classes === undefined || mayHoldLabels
        : mayHoldLabels && mayCompareLabels(options);
      return isOpen && scores.length === 1 ? scores : [];
    }),
  );
  return [...new Set(columns)];
}

/** Whether a compared column cannot be scores: it has only words or, where each class needs a score, no lists. */
function isOfLabels(options: AllOptions, length: number | undefined): boolean {
  if (length === 0) return isMulticlass(options) && options.classes === undefined;
  return length === WORD || (length === 1 && isMulticlass(options));
}

/** A head's options with its classes settled, and with a compared column of labels named as that. */
function settled(options: AllOptions, first: AllOptions, mayHoldLabels: boolean, lengths: ListLengths): AllOptions {
  if (options.rank !== undefined && options.score !== undefined)
    throw invalidOption(`give ${option('rank')} or a column of scores, not both`, 'rank');
  const scores = scoresOf(options);
  const firstScores = scoresOf(first);
  const length = firstScores.length === 1 && isMulticlass(first) ? lengths.get(firstScores[0]) : undefined;
  const lists = first.task === 'multilabel' ? [first.label, firstScores, first.predicted] : [firstScores];
  const names = lists.find((own) => Array.isArray(own) && own.length > 1);
  const classes = options.classes ?? (names as string[] | undefined) ?? (length && length > 1 ? length : undefined);
  const holdsLabels = mayHoldLabels && scores.length === 1 && isOfLabels(options, lengths.get(scores[0]));
  return withLabelKeys({
    ...options,
    task: options.task ?? (options.rank !== undefined && options.group !== undefined ? 'ranking' : undefined),
    score: holdsLabels ? [] : scores,
    predicted: holdsLabels ? scores[0] : options.predicted,
    classes,
  });
}

const AS_LABELS = `; if the models are columns of predicted labels, set ${option('asLabels')}`;

class Requests {
  readonly list: ColumnRequest[] = [];
  /** Those of the target that is being wired. */
  readonly used = new Set<number>();
  /** That of the target that is being wired. */
  timeZone: string | undefined;
  /** The names in `fill` that some target reads. */
  readonly filled = new Set<string>();
  readonly #indexes = new Map<string, number>();

  add(name: string, role: ColumnRequest['role'], listLength?: number, more?: Partial<ColumnRequest>): number {
    const request = { name, role, listLength, ...more, timeZone: isNumeric({ role }) ? undefined : this.timeZone };
    const key = JSON.stringify({ ...request, condition: request.condition?.text });
    if (!this.#indexes.has(key)) this.#indexes.set(key, this.list.push(request) - 1);
    const index = this.#indexes.get(key) as number;
    this.used.add(index);
    return index;
  }

  addIf(name: string | undefined, role: ColumnRequest['role']): number | undefined {
    return name === undefined ? undefined : this.add(name, role);
  }
}

function namesOf(options: AllOptions, hasLabels: boolean): ColumnNames {
  const { label = 'label', score, predicted, weight, group, unit } = options;
  const scores = score?.length ? [score].flat() : undefined;
  return {
    label: hasLabels ? String(label) : undefined,
    score: scores,
    predicted: predicted?.toString(),
    weight,
    group,
    unit,
  };
}

function wireTarget(
  draft: DraftTarget,
  heads: AllOptions[],
  requests: Requests,
  isSame: SameColumn,
  { form, plain }: Draft,
): { target: Target; wiring: TargetWiring } {
  const target: Target = {
    name: draft.name,
    baseline: draft.baseline,
    side: draft.side,
    heads: draft.heads.map((head, model) => ({
      name: head.name,
      settings: atHead(head, () => settingsOf(heads[model])),
    })),
  };
  const [{ weight, group, unit, item, trials, by, slices, where, fill }] = heads;
  const [{ settings }] = target.heads;
  const { classes } = settings;
  const adviceOnWords = form === 'comparison' && !draft.side ? AS_LABELS : undefined;
  requests.used.clear();
  requests.timeZone = settings.timeZone;
  const labelColumns = (name: 'label' | 'predicted', model: number): number[] =>
    atHead(draft.heads[model], () => labelRequests(name, heads[model], target.heads[model].settings)).map(
      ({ name: column, role, ...more }) =>
        requests.add(column, name === 'label' && trials !== undefined ? 'value' : role, undefined, more),
    );
  const hasSoftRows = plain?.labelMatrix && settings.task === 'multiclass';
  const labels = hasSoftRows ? [requests.add('labels', 'target', classes?.length)] : labelColumns('label', 0);
  const scoresOfModel = ({ score, rank }: AllOptions): number[] => {
    const more = rank === undefined ? { adviceOnWords, isMark: labels.length === 0 || undefined } : { isRank: true };
    const names = score as string[];
    if (names.length > 1 && names.length !== classes?.length) {
      const reason = `there are ${names.length} columns of scores for ${classes?.length ?? 'no'} ${option('classes')}`;
      throw invalidOption(reason, 'score');
    }
    return names.map((name) => requests.add(name, 'score', names.length === 1 ? classes?.length : undefined, more));
  };
  const scores = heads.map((options, model) => atHead(draft.heads[model], () => scoresOfModel(options)));
  const predicted = heads.map((_, model) => labelColumns('predicted', model));
  const origin: FullOrigin = {
    models: plain ? [] : heads.map((options) => namesOf(options, labels.length > 0)),
    where,
  };
  const fills = Object.entries(fill ?? {}).map(([name, value]) => [
    name,
    typeof value === 'bigint' ? String(value) : value,
  ]);
  if ((plain ? fill : (item ?? trials ?? fill)) !== undefined)
    origin.more = { item, trials, fill: Object.fromEntries(fills) };
  const wiring: TargetWiring = {
    labels: labels[0] ?? NO_LABELS,
    scores,
    predicted: predicted.map(([index]) => index),
    perClass: [labels, ...predicted].map((indexes) => (indexes.length > 1 ? indexes : undefined)),
    weights: requests.addIf(weight, 'weight'),
    groups: requests.addIf(group, 'group'),
    units: requests.addIf(unit, 'group'),
    items: requests.addIf(item, 'group'),
    by: [...new Set([by ?? slices?.flat() ?? []].flat())].map((name) => [
      name,
      requests.add(name, 'slice', undefined, { cut: findCut(settings.cut, name) }),
    ]),
    choice: atHead(draft.heads[0], () => choiceOf(heads[0], target, requests, isSame, requests.filled)),
    origin: JSON.stringify(origin),
  };
  return { target, wiring };
}

function columnsByRole({ labels, scores, predicted, perClass }: TargetWiring, list: ColumnRequest[]): ModelColumns[] {
  const at = (indexes: number | number[] = []): ColumnRequest[] =>
    [indexes].flat().flatMap((index) => list[index] ?? []);
  return scores.map((own, model) => ({
    label: at(perClass?.[0] ?? labels),
    score: at(own),
    predicted: at(perClass?.[1 + model] ?? predicted[model]),
  }));
}

function shapeOf(wiring: TargetWiring): Shape {
  return {
    scores: wiring.scores.map(({ length }) => length > 0),
    predicted: wiring.predicted.map((index) => index !== undefined),
    weights: wiring.weights !== undefined,
    repeats: wiring.choice.trials !== undefined,
    groups: wiring.groups !== undefined,
    units: wiring.units !== undefined,
    items: wiring.items !== undefined,
    by: wiring.by.map(([name]) => name),
    labelMatrix: false,
    unlabelled: wiring.labels === NO_LABELS || undefined,
  };
}

/**
 * Without `lengths`, each column to peek is taken to hold lists. That finds every other fault before a row is read.
 * `isSame` knows the other names of joined columns.
 */
export function wire(
  draft: Draft,
  lengths: ListLengths = new Map(columnsToPeek(draft).map((name) => [name, 2])),
  isSame: SameColumn = () => false,
): WiredJob {
  const { form } = draft;
  const requests = new Requests();
  const wired = draft.targets.map((own) => {
    const heads = own.heads.map((head) =>
      atHead(head, () => settled(head.options, own.heads[0].options, form === 'comparison' && !own.side, lengths)),
    );
    const { target, wiring } = wireTarget(own, heads, requests, isSame, draft);
    const columns = columnsByRole(wiring, requests.list);
    for (const [model, head] of own.heads.entries())
      atHead(head, () => checkModelColumns(target, model, columns, Object.keys(draft.shared.join ?? {})));
    const shape = {
      ...shapeOf(wiring),
      labelMatrix: draft.plain?.labelMatrix || target.heads[0].settings.task === 'multilabel',
    };
    return { target, wiring, shape, agenda: atHead(own.heads[0], () => agendaOf(form, target, shape)) };
  });
  for (const { heads } of draft.targets)
    atHead(heads[0], () => checkFilled(heads[0].options, requests.filled, requests.list));
  for (const { wiring, agenda } of wired)
    if (wiring.scores.flat().some((index) => requests.list[index].isRank)) checkRanks(agenda);
  const agendas = wired.map(({ agenda }) => agenda);
  for (const [index, { heads }] of draft.targets.entries())
    atHead(heads[0], () => checkTargetOptions(agendas[index], agendas));
  const { join, judgments } = draft.shared;
  const keepMissing =
    (join ?? judgments) !== undefined ||
    wired.some(({ wiring, agenda }) => agenda.recipe.dropMissing || choosesRows(wiring.choice));
  return {
    job: { form, targets: wired.map(({ target }) => target) },
    layout: { shapes: wired.map(({ shape }) => shape), agendas },
    wiring: {
      requests: requests.list,
      targets: wired.map(({ wiring }) => wiring),
      keepMissing,
    },
  };
}
