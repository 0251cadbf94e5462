// Refuses columns whose names show a mistake: a model that is its own labels or baseline, or classes out of order.
import { folded } from '../columns/paths.js';
import type { ColumnRequest } from '../columns/request.js';
import { option, quote } from '../errors.js';
import { invalidOption } from '../options/rules.js';
import { atModel, type Model, type Target } from './job.js';
import type { TargetInputs } from './plan.js';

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
function areScaledAlike({ settings: a }: Model, { settings: b }: Model): boolean {
  return (['logits', 'trainSampleRate', 'threshold', 'scoreThreshold'] as const).every((name) => a[name] === b[name]);
}

/** `join` is the name of a joined input, if there is one. */
export function checkColumnNames(
  { models, baseline }: Target,
  { labels, scores, predicted }: Pick<TargetInputs, 'labels' | 'scores' | 'predicted'>,
  requests: readonly ColumnRequest[],
  join: string | undefined,
): void {
  const find = (indexes: number[]): ColumnRequest[] => indexes.map((index) => requests[index]);
  const columns = scores.map((own, at) => ({ label: find(labels), score: find(own), predicted: find(predicted[at]) }));
  const checkModel = (model: Model, index: number): void => {
    for (const [role, own] of Object.entries(columns[index])) {
      if (own.length === 0) continue;
      const names = own.map(({ name }) => name);
      checkClassColumns(role, names, model.settings.classes);
      if (role === 'label') continue;
      const joined = join === undefined ? '' : `, or a joined one as in ${quote(`${join}.${names[0]}`)}`;
      const remedy = `name another in ${option(role)} or ${option('label')}${joined}`;
      const reason = `the column ${quote(names[0])} would be scored against itself: ${remedy}`;
      checkDistinctColumns(columns[index].label, own, reason);
    }
    if (baseline === undefined || index === baseline || !areScaledAlike(model, models[baseline])) return;
    const [own, other] = [index, baseline].map((at) => [...columns[at].score, ...columns[at].predicted]);
    const remedy = `name another column or, for a model in another file, use ${option('join')}`;
    checkDistinctColumns(other, own, `both models are the column ${quote(own[0]?.name)}: ${remedy}`);
  };
  for (const [index, model] of models.entries()) atModel(model, () => checkModel(model, index));
}
