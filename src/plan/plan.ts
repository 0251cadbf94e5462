import type { TargetSchema } from '../columns/schema.js';
import type { ReportOptions } from '../options/types.js';
import { type Kept, keptBy } from '../partial/recipe.js';
import { withQuestions } from './compatible.js';
import { addGates, type Job, settingsOfTarget } from './job.js';
import { planTarget, type TargetPlan } from './target.js';

/** A job whose columns are known, with what is kept of each target and read from it. */
export interface Plan extends Job {
  targets: TargetPlan[];
}

/** Plans a job for these schemas. With `kept`, the states exist already, and the job must be answerable from them. */
export function planJob({ form, targets }: Job, schemas: readonly TargetSchema[], kept?: readonly Kept[]): Plan {
  return {
    form,
    targets: targets.map((target, index) => planTarget(form, target, schemas[index], { stored: kept?.[index] })),
  };
}

export function listSchemas({ targets }: Plan): TargetSchema[] {
  return targets.map(({ schema }) => schema);
}

export function listKept({ targets }: Plan): Kept[] {
  return targets.map(({ recipe }) => keptBy(recipe));
}

export function mergeGates(job: Job, other: Job): Job {
  return addGates(job, (index, list) => settingsOfTarget(other.targets[index])[list]);
}

/** The plan with another job's gates too. It throws if the states that are `kept` already cannot serve one. */
export function planWithGates(plan: Plan, other: Job, kept?: readonly Kept[]): Plan {
  const job = mergeGates(plan, other);
  return job === plan ? plan : planJob(job, listSchemas(plan), kept);
}

/** Plans new report options against the same states. It throws if the states cannot answer them. */
export function planQuestions(plan: Plan, questions: ReportOptions): Plan {
  const { form, targets } = withQuestions(plan, questions);
  const planned = plan.targets.map(({ schema, recipe, models }, index) => {
    const madeFor = models[0].requests.map(({ label }) => label);
    return planTarget(form, targets[index], schema, { stored: keptBy(recipe), madeFor });
  });
  return { form, targets: planned };
}
