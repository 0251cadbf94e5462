// The job that `explain` starts from: one metric with intervals, which also keeps the rows and their search columns.

import { option, quote } from '../errors.js';
import type { Request } from '../metrics/metric.js';
import { parseRequest } from '../metrics/names.js';
import { DEFAULT_METRICS } from '../metrics/registry.js';
import { STABILITY } from '../metrics/stability.js';
import { checkIsOptions, invalidOption } from '../options/rules.js';
import { checkOptions, withEffect } from '../options/settings.js';
import { OPTIONS } from '../options/table.js';
import type { AllOptions, ComparedModels } from '../options/types.js';
import { type Job, withOptions } from '../plan/job.js';
import { isComparison, resolveComparison, resolveReport } from '../plan/options.js';
import { combineColumns } from './cubes.js';

export interface SearchLimits {
  search: string[];
  depth: number;
  top: number;
}

/** These options only affect a report. They are ignored, so that the options of `compare` can be passed as they are. */
const OF_REPORTS = ['by', 'slices', 'metrics', 'include', 'includeIfPossible', 'thresholds', 'intervals'];

function checkSearch(options: AllOptions, search: string[], depth: number): void {
  if (search.length === 0) throw invalidOption(`name the columns to search in ${option('search')}`, 'search');
  const gate = (['require', 'requireEach'] as const).find((name) => options[name]?.length);
  if (gate) throw invalidOption(`explain gives no verdict, so it takes no ${option(gate)}: use compare`, gate);
  const id = (['unit', 'group', 'item'] as const).find((name) => search.includes(options[name] as string));
  if (id) {
    const reason = `${quote(options[id])} is the ${option(id)} column, whose ids are too many to compare`;
    throw invalidOption(`${reason}: leave it out of ${option('search')}`, 'search');
  }
  combineColumns(search.length, depth);
}

function checkSearchable({ label, metric, options }: Request): void {
  const lack =
    (options.task === 'multilabel' && 'is of several labels a row: search one label at a time, as a binary task') ||
    (metric.family === 'groups' && `is a mean over groups: set ${option('metric')} to one over rows, such as rocAuc`) ||
    (metric.name === STABILITY.name && `has no value on one set of rows: set ${option('metric')} to another`) ||
    (metric.direction === 'none' && `is better in neither direction: set ${option('metric')} to another`);
  if (lack) throw invalidOption(`no segment can be searched for ${quote(label)}, which ${lack}`, 'metric');
}

export function resolveSearch(given: AllOptions & Partial<ComparedModels>, readsFiles: boolean): [Job, SearchLimits] {
  checkIsOptions(given);
  const own = withEffect(given, 'search');
  checkOptions(own, ['search']);
  const { metric, depth = OPTIONS.depth.default as number, top = OPTIONS.top.default as number } = own;
  const search = [...new Set([own.search ?? []].flat())];
  checkSearch(given, search, depth);

  const cuts = Object.entries(given.cut ?? {}).filter(
    ([name]) => search.includes(name) || ![given.by].flat(2).includes(name),
  );
  const kept = Object.entries(given).filter(([name]) => !(name in own) && !OF_REPORTS.includes(name));
  const options = { ...Object.fromEntries(kept), cut: given.cut && Object.fromEntries(cuts), intervals: true };
  const job = (isComparison(given) ? resolveComparison : resolveReport)(options, readsFiles);
  const [{ options: first, settings }] = job.targets[0].models;
  const { score, predicted } = first;
  const hasOnlyLabels = score === undefined && predicted !== undefined;
  const fallback = hasOnlyLabels && settings.task === 'binary' ? 'accuracy' : DEFAULT_METRICS[settings.task][0];
  const label = metric ?? given.metrics?.find((name) => name !== 'default') ?? fallback;
  checkSearchable(parseRequest(label, settings));
  const asked = withOptions({ ...job, search }, (model) => ({ ...model.options, metrics: [label] }));
  return [asked, { search, depth, top }];
}
