// Refuses a new job whose options or columns would answer another question than the one that was plainly meant.
// A stored partial's own options are not checked here, because it must always open.
import { folded } from '../columns/paths.js';
import type { ColumnRequest } from '../columns/request.js';
import { option, quote } from '../errors.js';
import { checkIgnoredOptions, type Question } from '../metrics/ignored-options.js';
import { invalidOption } from '../options/rules.js';
import type { Settings } from '../options/settings.js';
import type { ReportOptions } from '../options/types.js';
import { findDecider } from '../read/specs.js';
import type { Target } from './job.js';
import type { TargetPlan } from './target.js';

function questionsOf({ models, intervals }: TargetPlan): Question[] {
  return models.map((model) => {
    const { schema, settings } = model;
    const areNeeded = schema.items || schema.rowGroups || intervals || settings.metrics.includes('default');
    return {
      ...model,
      groups: schema.groups ? (areNeeded ? 'needed' : 'given') : undefined,
      decider: findDecider(model),
    };
  });
}

/** Throws if a target of the job ignores an option that was meant for it. */
export function checkTargetOptions(plan: TargetPlan, all: readonly TargetPlan[]): void {
  for (const question of questionsOf(plan)) checkIgnoredOptions(question, () => all.flatMap(questionsOf));
}

/** The same check for questions put to a stored partial. Its own options are not checked, and its groups count as used. */
export function checkAskedOptions(targets: readonly TargetPlan[], asked: ReportOptions): void {
  const { metrics, k, threshold, scoreThreshold, binEdges } = asked;
  const questions = targets.flatMap(questionsOf).map(
    (question): Question => ({
      ...question,
      settings: { ...question.settings, positive: undefined, k, threshold, scoreThreshold, binEdges },
      groups: metrics && question.groups && 'needed',
    }),
  );
  for (const question of questions) checkIgnoredOptions(question, () => questions);
}

/** The index of the class in a column's name, as in `cat`, `p_cat`, `cat_score` or `p2`. The longest match wins. */
function findNamedClass(column: string, places: ReadonlyMap<string, number>): number | undefined {
  const name = folded(column);
  // The number in `scores[1]` is a position.
  if (/\[\d+\]$/.test(name)) return undefined;
  const cuts = Array.from(name.matchAll(/[^\p{L}\p{N}]|(?<=\p{L})(?=\d+$)/gu));
  const parts = cuts.flatMap(({ index, 0: gap }) => [name.slice(index + gap.length), name.slice(0, index)]);
  return places.get([name, ...parts].sort((a, b) => b.length - a.length).find((part) => places.has(part)) ?? '');
}

/** Columns are matched to the classes by their order, so their names must not say otherwise. */
function checkClassColumns(role: string, columns: readonly string[], classes: readonly string[] = []): void {
  if (columns.length < 2 || columns.length !== classes.length) return;
  const places = new Map(classes.map((name, place) => [folded(name), place]));
  const named = columns.map((column) => findNamedClass(column, places));
  // Columns may be numbered from 1 and classes from 0, so a number counts only if every class has its column.
  const namesAll = new Set(named).size === classes.length && !named.includes(undefined);
  const at = named.findIndex(
    (place, own) =>
      place !== undefined && named[place] !== place && place !== own && (namesAll || !/^\d+$/.test(classes[place])),
  );
  if (at < 0) return;
  const cause = `the column ${quote(columns[at])} stands where the class ${quote(classes[at])} does in ${option('classes')}`;
  throw invalidOption(`${cause}: give ${option(role)} and ${option('classes')} in the same order`, role);
}

/** Throws `reason` if two lists name the same columns. Names that differ only in case are marked for the reader to tell. */
function checkDistinctColumns(first: readonly ColumnRequest[], second: readonly ColumnRequest[], reason: string): void {
  if (first.length === 0 || first.length !== second.length) return;
  const pairs = first.map((request, at) => [request, second[at]]);
  const areEqual = ([a, b]: ColumnRequest[]): boolean => a.name === b.name;
  if (pairs.every(areEqual)) throw invalidOption(reason);
  if (!pairs.every((pair) => areEqual(pair) || folded(pair[0].name) === folded(pair[1].name))) return;
  for (const request of pairs.find((pair) => !areEqual(pair)) as ColumnRequest[]) request.ifInexact = reason;
}

/** Whether two models would turn one column into the same predictions. */
function areScaledAlike(a: Settings, b: Settings): boolean {
  return (['logits', 'trainSampleRate', 'threshold', 'scoreThreshold'] as const).every((name) => a[name] === b[name]);
}

export type ModelColumns = Record<'label' | 'score' | 'predicted', ColumnRequest[]>;

/** Refuses a model that is its own labels or its own baseline, or whose columns are not in the order of the classes. */
export function checkModelColumns(
  { models, baseline }: Target,
  modelIndex: number,
  all: readonly ModelColumns[],
  [join]: readonly string[],
): void {
  const { settings } = models[modelIndex];
  for (const [role, columns] of Object.entries(all[modelIndex])) {
    const names = columns.map(({ name }) => name);
    checkClassColumns(role, names, settings.classes);
    const joined = join === undefined ? '' : `, or a joined one as in ${quote(`${join}.${names[0]}`)}`;
    const remedy = `name another in ${option(role)} or ${option('label')}${joined}`;
    if (role !== 'label')
      checkDistinctColumns(
        all[modelIndex].label,
        columns,
        `the column ${quote(names[0])} would be scored against itself: ${remedy}`,
      );
  }
  if (baseline === undefined || modelIndex === baseline || !areScaledAlike(settings, models[baseline].settings)) return;
  const [own, other] = [modelIndex, baseline].map((index) => [...all[index].score, ...all[index].predicted]);
  const remedy = `name another column or, for a model in another file, use ${option('join')}`;
  checkDistinctColumns(other, own, `both models are the column ${quote(own[0]?.name)}: ${remedy}`);
}

/** Ranks only order the rows, so no metric may read them as values. */
export function checkRanks({ models }: TargetPlan): void {
  const reader = models[0].requests.find(
    ({ metric }) => metric.family !== 'groups' && metric.family !== 'order' && !metric.ofLabels,
  );
  if (!reader) return;
  const reason = `${quote(reader.label)} needs scores, and ${option('rank')} gives only an order`;
  throw invalidOption(`${reason}: ask for ${option('metrics')} such as rocAuc or ndcg`, 'rank');
}
