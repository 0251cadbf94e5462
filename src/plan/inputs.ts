// The columns that a job reads from a table or from files, and the role of each.
import { findCut } from '../columns/cut.js';
import { type ColumnRequest, isNumeric } from '../columns/request.js';
import { option } from '../errors.js';
import { invalidOption } from '../options/rules.js';
import type { AllOptions } from '../options/types.js';
import type { ColumnNames } from '../results.js';
import type { ModelColumns } from './ambiguities.js';
import { bindRowRules, NO_LABELS, type RowRules, type SameColumn } from './filters.js';
import type { Target } from './job.js';
import { labelRequests } from './labels.js';
import { isExploded } from './lists.js';
import { atModel, type JobOptions, type TargetOptions } from './options.js';

/** For each role, such as labels or weights, the index of its column among the requests. */
export interface TargetInputs extends RowRules {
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
  search?: number[];
  /** The columns' names, for the tally. */
  origin: string;
  /** The columns whose keys earlier releases took as they were written. See partial/old-keys.ts. */
  onceVerbatim: number[];
}

/** Plain data. */
export interface Inputs {
  /** Each column once, however many models read it. */
  requests: ColumnRequest[];
  targets: TargetInputs[];
  /** Whether readers pass missing values on, so that each target can drop, fill or refuse them. */
  keepMissing: boolean;
}

/** How the rows' columns were named, by model, and all else that an evaluator needs to read more rows in the same way. */
export interface Origin {
  models: ColumnNames[];
  where?: readonly string[];
  more?: Pick<AllOptions, 'item' | 'trials' | 'fill' | 'explode' | 'relevant'>;
}

const AS_LABELS = `; if the models are columns of predicted labels, set ${option('asLabels')}`;

export class Requests {
  readonly list: ColumnRequest[] = [];
  /** The columns used by the target that is being bound. */
  readonly used = new Set<number>();
  /** The time zone of the target that is being bound. */
  timeZone: string | undefined;
  explode: AllOptions['explode'];
  /** The names in `fill` that some target reads. */
  readonly filled = new Set<string>();
  readonly #indexes = new Map<string, number>();

  constructor(readonly isSame: SameColumn) {}

  add(name: string, role: ColumnRequest['role'], listLength?: number, more?: Partial<ColumnRequest>): number {
    const lists = isExploded({ explode: this.explode }, name) ? ('exploded' as const) : undefined;
    const timeZone = isNumeric({ role }) ? undefined : this.timeZone;
    const request = { name, role, listLength, lists, ...more, timeZone };
    const key = JSON.stringify(request.condition ? { ...request, condition: request.condition.text } : request);
    if (!this.#indexes.has(key)) this.#indexes.set(key, this.list.push(request) - 1);
    const index = this.#indexes.get(key) as number;
    this.used.add(index);
    return index;
  }

  addIf(name: string | undefined, role: ColumnRequest['role']): number | undefined {
    return name === undefined ? undefined : this.add(name, role);
  }
}

function nameColumns(options: AllOptions, hasLabels: boolean): ColumnNames {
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

/** Requests a target's columns. `modelOptions` has each model's options, once the schema has settled them. */
export function bindTarget(
  own: TargetOptions,
  modelOptions: AllOptions[],
  target: Target,
  requests: Requests,
  { form, plain, search }: JobOptions,
): TargetInputs {
  const [{ weight, group, unit, item, trials, by, slices, where, fill, explode, relevant }] = modelOptions;
  const [{ settings }] = target.models;
  const { classes } = settings;
  const adviceOnWords = form === 'comparison' && !own.side ? AS_LABELS : undefined;
  requests.used.clear();
  requests.timeZone = settings.timeZone;
  requests.explode = explode;
  const idsIn = (name: string): number[] => [requests.add(name, 'key', undefined, { lists: 'ids' })];
  const labelColumns = (name: 'label' | 'predicted', model: number): number[] =>
    atModel(own.models[model], () => labelRequests(name, modelOptions[model], target.models[model].settings)).map(
      ({ name: column, role, ...more }) =>
        requests.add(column, name === 'label' && trials !== undefined ? 'value' : role, undefined, more),
    );
  const hasSoftRows = plain?.labelMatrix && settings.task === 'multiclass';
  const labels = hasSoftRows
    ? [requests.add('labels', 'target', classes?.length)]
    : relevant === undefined
      ? labelColumns('label', 0)
      : idsIn(relevant);
  const scoresOfModel = ({ score, rank }: AllOptions): number[] => {
    const more = rank === undefined ? { adviceOnWords, isMark: labels.length === 0 || undefined } : { isRank: true };
    const names = score as string[];
    if (relevant !== undefined) return idsIn(names[0]);
    if (names.length > 1 && names.length !== classes?.length) {
      const reason = `there are ${names.length} columns of scores for ${classes?.length ?? 'no'} ${option('classes')}`;
      throw invalidOption(reason, 'score');
    }
    return names.map((name) => requests.add(name, 'score', names.length === 1 ? classes?.length : undefined, more));
  };
  const scores = modelOptions.map((options, model) => atModel(own.models[model], () => scoresOfModel(options)));
  const predicted = modelOptions.map((_, model) => labelColumns('predicted', model));
  const origin: Origin = {
    models: plain ? [] : modelOptions.map((options) => nameColumns(options, labels.length > 0)),
    where,
  };
  const fills = Object.entries(fill ?? {}).map(([name, value]) => [
    name,
    typeof value === 'bigint' ? String(value) : value,
  ]);
  if ((plain ? fill : (item ?? trials ?? fill ?? explode ?? relevant)) !== undefined)
    origin.more = { item, trials, explode, relevant, fill: Object.fromEntries(fills) };
  return {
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
    search: search?.map((name) =>
      requests.add(name, 'slice', undefined, { cut: findCut(settings.cut, name), isSearched: true }),
    ),
    ...atModel(own.models[0], () => bindRowRules(modelOptions[0], target, requests)),
    origin: JSON.stringify(origin),
    onceVerbatim: [...requests.used].filter((index) => plain || requests.list[index].role === 'group'),
  };
}

export function columnsByRole(
  { labels, scores, predicted, perClass }: TargetInputs,
  list: ColumnRequest[],
): ModelColumns[] {
  const at = (indexes: number | number[] = []): ColumnRequest[] =>
    [indexes].flat().flatMap((index) => list[index] ?? []);
  return scores.map((own, model) => ({
    label: at(perClass?.[0] ?? labels),
    score: at(own),
    predicted: at(perClass?.[1 + model] ?? predicted[model]),
  }));
}
