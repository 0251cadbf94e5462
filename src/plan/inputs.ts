// Binds a job's options to the columns that it reads from a table or from files.
import { parseCondition } from '../columns/conditions/condition.js';
import { areDisjoint } from '../columns/conditions/proofs.js';
import { findCut } from '../columns/cut.js';
import { flawAt } from '../columns/flaws.js';
import { ADVICE_ON_LISTS } from '../columns/labels.js';
import { parseValue } from '../columns/parse/index.js';
import { folded } from '../columns/paths.js';
import { type ColumnRequest, isNumeric } from '../columns/request.js';
import { option, quote } from '../errors.js';
import { needsScores } from '../metrics/metric.js';
import { parseMetricName } from '../metrics/names.js';
import { invalidOption } from '../options/rules.js';
import { hasTwoClasses } from '../options/settings.js';
import type { AllOptions } from '../options/types.js';
import { checkColumnNames } from './column-names.js';
import { isOfInput, parseGate } from './gate.js';
import { atModel, type Job, type Model, type Target } from './job.js';
import type { Inputs, Origin, TargetInputs } from './plan.js';

/** Whether a name in `fill` means the column that is read under another name, as a joined one may be. */
export type SameColumn = (filled: string, read: string) => boolean;

/** Requests a column for a target, and gives its index. */
type AddColumn = (name: string, role: ColumnRequest['role'], more?: Partial<ColumnRequest>) => number;

const AS_LABELS = `; if the models are columns of predicted labels, set ${option('asLabels')}`;

export function isExploded({ explode }: AllOptions, name: string): boolean {
  return explode !== undefined && [explode].flat().some((own) => folded(own) === folded(name));
}

/** The columns of scores: "score", unless the predicted labels serve all that is asked for. */
export function scoreColumns({ score, rank, retrieved, predicted, metrics }: AllOptions): string[] {
  const readsScores = (name: string): boolean => name !== 'default' && needsScores(parseMetricName(name).metric);
  return [rank ?? retrieved ?? score ?? (predicted === undefined || metrics?.some(readsScores) ? 'score' : [])].flat();
}

/** Whether anything that is asked for reads the true labels. */
function needsLabels({ options, settings }: Model): boolean {
  const { metrics, require = [], requireEach = [], include = [], thresholds, evalSampleRate, task } = settings;
  if ((options.trials ?? thresholds ?? evalSampleRate ?? include.at(0)) !== undefined) return true;
  if (!hasTwoClasses(settings) && task !== 'regression') return true;
  const gates = [...require, ...requireEach].map((text) => parseGate(text));
  if (gates.some(({ name }) => name.startsWith('droppedShare['))) return true;
  const names = [...metrics, ...gates.filter((gate) => !isOfInput(gate)).map(({ name }) => name)];
  return names.some((name) => name === 'default' || !parseMetricName(name).metric.ofPredictions);
}

/** Whether the labels may be grades or probabilities, and can name no class but 0, 1 and −1. */
function mayReadQuantities({ options: { predicted, group }, settings }: Model): boolean {
  const { task, positive, softLabels, relevantFrom, metrics } = settings;
  if (predicted !== undefined || positive !== undefined) return false;
  if (!hasTwoClasses(settings)) return task === 'multilabel' && softLabels === true;
  return softLabels || task === 'ranking' || (relevantFrom ?? group) !== undefined || metrics.includes('crossEntropy');
}

/** A model's columns of true or of predicted labels: none, one, or in a multilabel task one per class. */
function bindLabels(which: 'label' | 'predicted', model: Model, add: AddColumn, isQuantity = false): number[] {
  const { task, classes, unknownPredictions, missingLabels } = model.settings;
  const isTruth = which === 'label';
  const names = [model.options[which] ?? (isTruth && needsLabels(model) ? 'label' : [])].flat();
  if (names.length > 1 && task !== 'multilabel')
    throw invalidOption(`${option(which)} names several columns: ${ADVICE_ON_LISTS}`, which);
  if (names.length > 1 && names.length !== classes?.length) {
    const reason = `there are ${names.length} columns of labels for ${classes?.length} ${option('classes')}`;
    throw invalidOption(reason, which);
  }
  const truthRole = model.options.trials !== undefined ? 'value' : task === 'regression' ? 'target' : 'label';
  const more = {
    keepMissing: (isTruth ? missingLabels === 'skip' : unknownPredictions === 'wrong') || undefined,
    isQuantity: isQuantity || undefined,
    classes: task === 'multilabel' && names.length === 1 ? (classes ?? []) : undefined,
  };
  return names.map((name) => add(name, isTruth ? truthRole : 'label', more));
}

function bindScores(
  { options, settings: { task, classes } }: Model,
  add: AddColumn,
  more: Partial<ColumnRequest>,
): number[] {
  const isRank = options.rank !== undefined;
  if (isRank && options.score !== undefined)
    throw invalidOption(`give ${option('rank')} or a column of scores, not both`, 'rank');
  const names = scoreColumns(options);
  if (options.relevant !== undefined) return [add(names[0], 'key', { lists: 'ids' })];
  if (names.length > 1 && names.length !== classes?.length) {
    const reason = `there are ${names.length} columns of scores for ${classes?.length ?? 'no'} ${option('classes')}`;
    throw invalidOption(reason, 'score');
  }
  // The length is 0 until the first rows have shown the classes.
  const isList = names.length === 1 && (task === 'multiclass' || task === 'multilabel');
  const listLength = isList ? (classes?.length ?? 0) : undefined;
  return names.map((name) => add(name, 'score', { listLength, ...(isRank ? { isRank } : more) }));
}

/** The columns of a target's labels and of its models' predictions. */
function bindModels({ form, plain }: Job, { models, side }: Target, add: AddColumn) {
  const [{ options, settings }] = models;
  let labels: number[];
  if (plain?.labelMatrix && settings.task === 'multiclass')
    labels = [add('labels', 'target', { listLength: settings.classes?.length })];
  else if (options.relevant !== undefined) labels = [add(options.relevant, 'key', { lists: 'ids' })];
  else labels = atModel(models[0], () => bindLabels('label', models[0], add, models.every(mayReadQuantities)));
  const adviceOnWords = form === 'comparison' && !side ? AS_LABELS : undefined;
  const isMark = labels.length === 0 || undefined;
  return {
    labels,
    scores: models.map((model) => atModel(model, () => bindScores(model, add, { adviceOnWords, isMark }))),
    predicted: models.map((model) => atModel(model, () => bindLabels('predicted', model, add))),
  };
}

function checkTrials({ options, settings }: Model): void {
  if (!hasTwoClasses(settings))
    throw invalidOption(`${option('trials')} is for binary labels, not the ${settings.task} task`, 'trials');
  const { softLabels, positive = '1' } = settings;
  const hasItems = options.item !== undefined;
  const clash = (softLabels && 'softLabels') || (positive !== '1' && 'positive') || (hasItems && 'item');
  if (clash) throw invalidOption(`give ${option('trials')} or ${option(clash)}, not both`, 'trials');
}

/** The columns that a target's models share, besides the labels. */
function bindRoles(model: Model, search: string[] | undefined, add: AddColumn) {
  const { weight, group, unit, item, trials, slices, by = slices?.flat() ?? [] } = model.options;
  if (trials !== undefined) atModel(model, () => checkTrials(model));
  const addIf = (name: string | undefined, role: ColumnRequest['role']) =>
    name === undefined ? name : add(name, role);
  const addSlices = (name: string, isSearched?: true) =>
    add(name, 'slice', { cut: findCut(model.settings.cut, name), isSearched });
  return {
    weights: addIf(weight, 'weight'),
    groups: addIf(group, 'group'),
    units: addIf(unit, 'group'),
    items: addIf(item, 'group'),
    by: [...new Set([by].flat())].map((name): [string, number] => [name, addSlices(name)]),
    search: search?.map((name) => addSlices(name, true)),
    trials: addIf(trials, 'value'),
  };
}

function bindConditions({ models: [{ options, settings }], side }: Target, add: AddColumn) {
  const bind = (texts: readonly string[] = [], from?: string): TargetInputs['where'] =>
    texts.map((text) => {
      const condition = parseCondition(text, settings.timeZone, from);
      return { ...condition, column: add(condition.name, 'condition', { condition }) };
    });
  const where = [...bind(options.where), ...bind(side?.[side.role], `${side?.role}Where`)];
  const others = side?.role === 'candidate' ? bind(side.baseline, 'baselineWhere') : undefined;
  return { where, otherSide: others && !areDisjoint(where, others) ? others : undefined };
}

function describeOrigin({ models }: Target, hasLabels: boolean, isPlain: boolean): string {
  const { label, weight, group, unit, where, item, trials, explode, relevant, fill } = models[0].options;
  const names = models.map(({ options }) => {
    const scores = scoreColumns(options);
    const own = { score: scores.length > 0 ? scores : undefined, predicted: options.predicted?.toString() };
    return { label: hasLabels ? String(label ?? relevant ?? 'label') : undefined, ...own, weight, group, unit };
  });
  const origin: Origin = { models: isPlain ? [] : names, where };
  if ((isPlain ? fill : (item ?? trials ?? fill ?? explode ?? relevant)) !== undefined)
    origin.more = { item, trials, explode, relevant, fill: fill ?? {} };
  return JSON.stringify(origin, (_, value) => (typeof value === 'bigint' ? String(value) : value));
}

/** The columns that the names in `fill` stand for, each with its name and value. */
function bindFill({ fill = {} }: AllOptions, used: number[], requests: ColumnRequest[], isSame?: SameColumn) {
  return Object.entries(fill).flatMap(([name, value]) => {
    const columns = used.filter(
      (at) => folded(requests[at].name) === folded(name) || isSame?.(name, requests[at].name),
    );
    return columns.map((column) => {
      const flaw = flawAt(parseValue(value, requests[column]).flaws, 0);
      if (flaw) throw invalidOption(`${option('fill')} cannot fill ${quote(name)}: ${flaw.reason}`, 'fill');
      return [column, value, name] as const;
    });
  });
}

/** A name in `fill` need not be read by every target. If no target reads it, it is taken for a misspelling. */
function checkFillNames({ fill = {} }: AllOptions, requests: ColumnRequest[], targets: TargetInputs[]): void {
  const isRead = (name: string): boolean => targets.some((target) => target.fill.some(([, , own]) => own === name));
  const stray = Object.keys(fill).find((name) => !isRead(name));
  if (stray === undefined) return;
  const read = [...new Set(requests.map(({ name }) => name))].slice(0, 20).map(quote).join(', ');
  const reason = `${option('fill')} names ${quote(stray)}, which is not among the columns that are read (${read})`;
  throw invalidOption(reason, 'fill');
}

/** The columns that a job reads. Before its input has been seen, they are good for opening that input. */
export function bindInputs(job: Job, isSame?: SameColumn): Inputs {
  const requests: ColumnRequest[] = [];
  const indexes = new Map<string, number>();

  function bindTarget(target: Target): TargetInputs {
    const [first] = target.models;
    const { options, settings } = first;
    const used: number[] = [];
    const add: AddColumn = (name, role, more) => {
      const lists = isExploded(options, name) ? ('exploded' as const) : undefined;
      const request = { name, role, lists, timeZone: isNumeric({ role }) ? undefined : settings.timeZone, ...more };
      const key = JSON.stringify({ ...request, condition: request.condition?.text });
      const index = indexes.get(key) ?? requests.push(request) - 1;
      indexes.set(key, index);
      if (!used.includes(index)) used.push(index);
      return index;
    };
    const models = bindModels(job, target, add);
    checkColumnNames(target, models, requests, Object.keys(job.shared.join ?? {})[0]);
    const roles = bindRoles(first, job.search, add);
    // The length of every exploded column is checked, also of one that no state reads.
    const explodes = [options.explode ?? []].flat();
    for (const name of explodes)
      if (!used.some((index) => folded(requests[index].name) === folded(name)))
        add(name, 'value', { lengthOnly: true });
    const uses = used.toSorted((a, b) => a - b);
    const conditions = atModel(first, () => bindConditions(target, add));
    const groupsRows = explodes.length > 0 && options.group === undefined ? 'exploded' : undefined;
    return {
      ...models,
      ...roles,
      ...conditions,
      uses,
      fill: atModel(first, () => bindFill(options, used, requests, isSame)),
      exploded: explodes.length > 0 ? used.filter((index) => requests[index].lists === 'exploded') : undefined,
      rowGroups: options.relevant === undefined ? groupsRows : 'queries',
      origin: describeOrigin(target, models.labels.length > 0, job.plain !== undefined),
      onceVerbatim: used.filter((index) => job.plain || requests[index].role === 'group'),
    };
  }

  const targets = job.targets.map(bindTarget);
  const firsts = job.targets.map(({ models }) => models[0]);
  for (const model of firsts) atModel(model, () => checkFillNames(model.options, requests, targets));
  const keepMissing =
    (job.shared.join ?? job.shared.judgments) !== undefined ||
    firsts.some(({ settings }) => settings.missing === 'drop') ||
    targets.some(({ where, fill, trials }) => where.length + fill.length > 0 || trials !== undefined);
  return { requests, targets, keepMissing };
}
