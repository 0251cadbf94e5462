// From a job and the schema of its rows to a plan.
import type { TargetSchema } from '../columns/schema.js';
import { option } from '../errors.js';
import { invalidOption } from '../options/rules.js';
import { checkTogether } from '../options/settings.js';
import type { NamingOptions } from '../options/types.js';
import type { Kept } from '../partial/recipe.js';
import { checkTargets } from './ambiguities.js';
import { bindInputs, type SameColumn } from './inputs.js';
import { atModel, type Job, withOptions } from './job.js';
import { checkJob } from './metrics.js';
import type { Inputs, Plan, TargetInputs } from './plan.js';
import { columnsToPeek, type ListLengths, settleJob } from './schema.js';
import { planTarget } from './target.js';

const NO_INPUTS: Inputs = { requests: [], targets: [], keepMissing: false };

function findSchema(inputs: TargetInputs, labelMatrix: boolean, search: string[] | undefined): TargetSchema {
  return {
    scores: inputs.scores.map(({ length }) => length > 0),
    predicted: inputs.predicted.map(({ length }) => length > 0),
    weights: inputs.weights !== undefined,
    repeats: inputs.trials !== undefined,
    groups: (inputs.groups ?? inputs.rowGroups) !== undefined,
    rowGroups: inputs.rowGroups,
    units: inputs.units !== undefined,
    items: inputs.items !== undefined,
    by: inputs.by.map(([name]) => name),
    labelMatrix,
    unlabelled: inputs.labels.length === 0 || undefined,
    search,
  };
}

/** What the input has shown of its columns. */
export interface InputSchema {
  /** Those of the `columnsToPeek`. */
  lengths?: ListLengths;
  isSame?: SameColumn;
  /** For plain columns: the options that would name them in a table, and whether the labels have a value per class. */
  plain?: { names: NamingOptions; labelMatrix: boolean };
}

function makePlan(given: Job, { lengths, isSame, plain }: InputSchema): Plan {
  const job = plain
    ? withOptions({ ...given, plain }, ({ options }) => ({ ...options, ...plain.names }))
    : settleJob(given, lengths);
  const inputs = bindInputs(job, isSame);
  const targets = job.targets.map((target, index) =>
    atModel(target.models[0], () => {
      const [{ settings }] = target.models;
      checkTogether(settings);
      if (settings.task === 'multilabel' && !settings.classes)
        throw invalidOption(`for lists of labels, set ${option('classes')}`, 'classes');
      const labelMatrix = job.plain?.labelMatrix || settings.task === 'multilabel';
      return planTarget(target, findSchema(inputs.targets[index], labelMatrix, job.search));
    }),
  );
  checkTargets(targets);
  return { ...job, targets, inputs, compiledFrom: given };
}

/** A job whose options come again is the same object (see options/recent.ts), and so can have the same plan. */
const lastPlans = new WeakMap<Job, { key: string; plan: Plan }>();

/** The plan for new rows. It throws for any mistake in the options. */
export function compile(job: Job, schema: InputSchema = {}): Plan {
  if (schema.lengths || schema.isSame) return makePlan(job, schema);
  const [key, last] = [JSON.stringify(schema), lastPlans.get(job)];
  const plan = last?.key === key ? last.plan : makePlan(job, schema);
  lastPlans.set(job, { key, plan });
  return plan;
}

/**
 * The columns that a job will read, and its plan unless the input has a say in that: by the first rows of the `peeked`
 * columns, or by which names are the same. It throws for any mistake that shows without the input.
 */
export function prepare(job: Job, isSame?: SameColumn): { inputs: Inputs; peeked: string[]; plan?: Plan } {
  const peeked = columnsToPeek(job);
  const fills = isSame && job.targets.some(({ models }) => models[0].options.fill);
  const plan = peeked.length > 0 || fills ? undefined : compile(job);
  const inputs = plan?.inputs ?? bindInputs(job, isSame);
  if (!plan) checkJob(job);
  return { inputs, peeked, plan };
}

/** The plan for rows that have been read, by target. Where they have a recipe, its states must answer the job. */
export function planJob(job: Job, rows: readonly { schema: TargetSchema; recipe?: Kept }[]): Plan {
  const targets = job.targets.map((target, at) => planTarget(target, rows[at].schema, rows[at].recipe));
  return { inputs: NO_INPUTS, ...job, targets };
}
