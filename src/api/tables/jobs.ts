// The jobs that tables in memory are read by.

import { parseCondition } from '../../columns/conditions/condition.js';
import { option } from '../../errors.js';
import { keepRecent } from '../../options/recent.js';
import { checkIsOptions, invalidOption } from '../../options/rules.js';
import { withEffect } from '../../options/settings.js';
import type { AllOptions, PlanOptions } from '../../options/types.js';
import type { Job } from '../../plan/job.js';
import { checkJob } from '../../plan/metrics.js';
import { isComparison, resolveComparison, resolveReport } from '../../plan/options.js';
import type { Origin } from '../../plan/plan.js';
import { resolvePlan } from '../../plan/written.js';
import type { Evaluation } from '../../run/evaluation.js';

/** The options that read more files, with what to do instead. */
const INSTEAD = {
  join: "put the other input's columns into the table first",
  judgments: 'give each row its grade, and add a row for each relevant item that was not retrieved',
};

/** The options that choose rows, and so suit plain columns too. Every other option of naming names a table's column. */
const CHOOSING = ['where', 'fill'];

const findReport = keepRecent((options) => resolveReport(options, false));
const findComparison = keepRecent((options) => resolveComparison(options, false));

/** Without a form, the options show theirs: a plan has targets, and a comparison a baseline. */
export function resolveInMemory(options: object, form?: Job['form']): Job {
  checkIsOptions(options);
  const has = (name: string): boolean => (options as Record<string, unknown>)[name] !== undefined;
  const other = 'write the table to a file and use evaluateFiles, compareFiles or checkFiles';
  for (const [name, remedy] of Object.entries(INSTEAD))
    if (has(name)) throw invalidOption(`${option(name)} is for files: ${other}; or ${remedy}`, name);
  if (form ? form === 'plan' : has('targets')) return resolvePlan(options as PlanOptions, false);
  const compares = form ? form === 'comparison' : isComparison(options);
  return compares ? findComparison(options) : findReport(options);
}

function namesNoColumn(options: AllOptions): boolean {
  return Object.keys(withEffect(options, 'naming')).every((name) => CHOOSING.includes(name));
}

/** The options that named a model's columns and chose its rows, as far as all the rows of a stored target agree on them. */
function storedNaming(origins: readonly string[], modelIndex: number, task: string): AllOptions {
  const [first, ...others] = origins.map((json) => JSON.parse(json) as Origin);
  if (!first) return {};
  const { label, predicted, ...names } = first.models.at(modelIndex) ?? {};
  // The columns of the classes are stored with commas between them.
  const split = (text?: string) => (task === 'multilabel' && text?.includes(',') ? text.split(',') : text);
  const where = others.every((other) => String(other.where) === String(first.where)) ? first.where : undefined;
  return withEffect({ ...names, ...first.more, label: split(label), predicted: split(predicted), where }, 'naming');
}

/** A job for named columns and, where the options name none, one for plain columns. */
export interface TableJobs {
  named: Job;
  plain?: Job;
}

export function newJobs(job: Job): TableJobs {
  const [{ options }] = job.targets[0].models;
  if (job.form !== 'report' || !namesNoColumn(options)) return { named: job };
  checkJob(job);
  for (const text of options.where ?? []) parseCondition(text);
  return { named: job, plain: job };
}

/** For more rows of a stored partial. They are named and chosen as its own were, unless `given` says otherwise. */
export function resumedJobs({ job, plan, tallies, run }: Evaluation, given: AllOptions): TableJobs {
  const targets = job.targets.map((target, index) => ({
    ...target,
    models: target.models.map(({ name, settings }, model) => {
      const stored = storedNaming(tallies.at(index)?.origins ?? [], model, settings.task);
      const options = { ...settings, by: plan?.targets[index].schema.by, ...stored, ...given } as AllOptions;
      return { name, settings, options };
    }),
  }));
  const named = { form: job.form, shared: run, targets };
  if (job.form !== 'report' || !namesNoColumn(given)) return { named };
  const [{ settings, options: own }] = targets[0].models;
  // A filter on a file's columns means nothing to plain ones.
  const options = { ...settings, ...(own.label === undefined ? { where: own.where, fill: own.fill } : {}), ...given };
  return { named, plain: { ...job, targets: [{ models: [{ options, settings }] }] } };
}
