// From a job's options and its input's schema to its plan.
import type { TargetSchema } from '../columns/schema.js';
import { resolveSettings } from '../options/settings.js';
import { checkModelColumns, checkRanks, checkTargetOptions } from './ambiguities.js';
import { checkFilled, choosesRows, NO_LABELS } from './filters.js';
import { bindTarget, columnsByRole, type Inputs, Requests, type TargetInputs } from './inputs.js';
import { settingsOfTarget, type Target } from './job.js';
import { checkRowGroups, withIdColumns } from './lists.js';
import { atModel, type JobOptions } from './options.js';
import type { Plan } from './plan.js';
import { columnsToPeek, type InputSchema, settleOptions } from './schema.js';
import { planTarget } from './target.js';

/** A plan, with the input columns that it reads. A stored partial's plan has no input. */
export interface CompiledPlan extends Plan {
  inputs: Inputs;
}

function targetSchema(inputs: TargetInputs, labelMatrix: boolean): TargetSchema {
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
  };
}

/** Makes the plan. It throws for any mistake in the options that can be found without reading rows. */
export function compile(jobOptions: JobOptions, inputSchema: InputSchema = {}): CompiledPlan {
  const { form, shared, plain } = jobOptions;
  const { lengths = new Map(columnsToPeek(jobOptions).map((name) => [name, 2])), isSame = () => false } = inputSchema;
  const requests = new Requests(isSame);
  const bound: TargetInputs[] = [];
  const targets = jobOptions.targets.map((own) => {
    const mayHoldLabels = form === 'comparison' && !own.side;
    const options = own.models.map((model) =>
      atModel(model, () => settleOptions(withIdColumns(model.options), own.models[0].options, mayHoldLabels, lengths)),
    );
    const target: Target = {
      ...own,
      models: own.models.map((model, modelIndex) => ({
        name: model.name,
        settings: atModel(model, () => resolveSettings(options[modelIndex])),
        given: Object.keys(model.options),
      })),
    };
    const inputs = bindTarget(own, options, target, requests, jobOptions);
    bound.push(inputs);
    const columns = columnsByRole(inputs, requests.list);
    for (const [modelIndex, model] of own.models.entries())
      atModel(model, () => checkModelColumns(target, modelIndex, columns, Object.keys(shared.join ?? {})));
    const schema = targetSchema(inputs, plain?.labelMatrix || settingsOfTarget(target).task === 'multilabel');
    if (jobOptions.search) schema.search = jobOptions.search;
    return atModel(own.models[0], () => planTarget(form, target, schema));
  });
  for (const [index, { models }] of jobOptions.targets.entries()) {
    atModel(models[0], () => checkFilled(models[0].options, requests.filled, requests.list));
    if (bound[index].scores.flat().some((column) => requests.list[column].isRank)) checkRanks(targets[index]);
    atModel(models[0], () => checkRowGroups(models[0].options, targets[index]));
    atModel(models[0], () => checkTargetOptions(targets[index], targets));
  }
  const keepMissing =
    (shared.join ?? shared.judgments) !== undefined ||
    targets.some(({ recipe }) => recipe.dropMissing) ||
    bound.some(choosesRows);
  return { form, targets, inputs: { requests: requests.list, targets: bound, keepMissing } };
}
