// From a job and the schema of its rows to a plan.
import type { TargetSchema } from '../columns/schema.js';
import { option } from '../errors.js';
import { invalidOption } from '../options/rules.js';
import { checkTogether } from '../options/settings.js';
import type { Kept } from '../partial/recipe.js';
import { checkTargets } from './ambiguities.js';
import { bindInputs, type SameColumn } from './inputs.js';
import { atModel, type Job, mergeGates } from './job.js';
import { type Inputs, listSchemas, NO_LABELS, type Plan, type TargetInputs } from './plan.js';
import { type ListLengths, settleJob } from './schema.js';
import { planTarget } from './target.js';

const NO_INPUTS: Inputs = { requests: [], targets: [], keepMissing: false };

function findSchema(inputs: TargetInputs, labelMatrix: boolean, search: string[] | undefined): TargetSchema {
  return {
    scores: inputs.scores.map(({ length }) => length > 0),
    predicted: inputs.predicted.map((index) => index !== undefined),
    weights: inputs.weights !== undefined,
    repeats: inputs.trials !== undefined,
    groups: (inputs.groups ?? inputs.rowGroups) !== undefined,
    rowGroups: inputs.rowGroups,
    units: inputs.units !== undefined,
    items: inputs.items !== undefined,
    by: inputs.by.map(([name]) => name),
    labelMatrix,
    unlabelled: inputs.labels === NO_LABELS || undefined,
    search,
  };
}

/**
 * The plan for new rows. It throws for any mistake in the options. `lengths` are those of the `columnsToPeek`, and
 * `isSame` knows the other names of a joined column.
 */
export function compile(given: Job, { lengths, isSame }: { lengths?: ListLengths; isSame?: SameColumn } = {}): Plan {
  const job = settleJob(given, lengths);
  const inputs = bindInputs(job, isSame);
  const targets = job.targets.map((target, index) =>
    atModel(target.models[0], () => {
      const [{ settings }] = target.models;
      checkTogether(settings);
      if (settings.task === 'multilabel' && !settings.classes)
        throw invalidOption(`for lists of labels, set ${option('classes')}`, 'classes');
      const labelMatrix = job.plain?.labelMatrix || settings.task === 'multilabel';
      return planTarget(job.form, target, findSchema(inputs.targets[index], labelMatrix, job.search));
    }),
  );
  checkTargets(targets);
  return { ...job, targets, inputs };
}

/** The plan for rows that have been read. With `kept`, their states exist already, and must answer the job. */
export function planJob(job: Job, schemas: readonly TargetSchema[], kept?: readonly Kept[]): Plan {
  const targets = job.targets.map((target, index) => planTarget(job.form, target, schemas[index], kept?.[index]));
  return { inputs: NO_INPUTS, ...job, targets };
}

/** The plan with another job's gates too. It throws if the states that are `kept` already cannot serve one. */
export function planWithGates(plan: Plan, other: Job, kept?: readonly Kept[]): Plan {
  const job = mergeGates(plan, other);
  return job === plan ? plan : planJob(job, listSchemas(plan), kept);
}
