import type { Report } from '../results.js';
import { formatText } from './format.js';
import {
  isComparison,
  isEvaluation,
  isPlan,
  type ModelResult,
  type PlanEntry,
  planEntries,
  type Result,
} from './result-kinds.js';

const NAME_LENGTH = 32;

export interface ShownModel {
  /** Printable. Empty for a lone model without a name. */
  name: string;
  report: Report;
}

function modelName({ model, columns }: Report): string {
  // With a column for each class, the columns' names are those of the classes.
  const score = columns?.score?.length === 1 ? columns.score[0] : undefined;
  return formatText(model ?? score ?? columns?.predicted ?? '', NAME_LENGTH);
}

/** A report's one model, or the baseline and then the candidate. Without two distinct names, they are called by their roles. */
export function listModels(evaluation: ModelResult): ShownModel[] {
  if (!isComparison(evaluation)) return [{ name: modelName(evaluation), report: evaluation }];
  const { baseline, candidate } = evaluation;
  const [first, second] = [modelName(baseline), modelName(candidate)];
  const areNamed = first !== '' && second !== '' && first !== second;
  return [
    { name: areNamed ? first : 'baseline', report: baseline },
    { name: areNamed ? second : 'candidate', report: candidate },
  ];
}

export const modelNames = (evaluation: ModelResult): string[] => listModels(evaluation).map(({ name }) => name);

/** Where each of two models has its own table or chart, its title says whose it is. */
export function titleFor(title: string, { name }: ShownModel, models: readonly ShownModel[]): string {
  return models.length > 1 ? `${title}, ${name}` : title;
}

export function entryName({ target, model }: PlanEntry): string {
  return `target ${formatText(target)}, model ${formatText(model)}`;
}

/** Lines about each model of a result. In a plan, they begin with its target and its name. */
export function describeModels(result: Result, describe: (evaluation: ModelResult) => string[]): string[] {
  if (!isPlan(result)) return isEvaluation(result) ? describe(result) : [];
  return planEntries(result).flatMap((entry) =>
    describe(entry.evaluation).map((line) => `${entryName(entry)}: ${line}`),
  );
}
