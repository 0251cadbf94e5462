// A report, a comparison and each model of a plan are all read as a scorecard, so that every output has one form to show.
import { type Gate, isOfInput, parseGate } from '../plan/gate.js';
import type { CheckResult, Comparison, Explanation, GateResult, Report } from '../results.js';
import { formatText } from './format.js';

export type Result = Report | Comparison | CheckResult | Explanation;

const NAME_LENGTH = 32;
export const ROLES = ['baseline', 'candidate'];

export interface ShownGate extends GateResult, Gate {
  /** Whether it is on candidate − baseline. */
  isOfDifference: boolean;
}

export interface Scorecard {
  evaluation: Report | Comparison;
  /** The evaluation again, if it is a comparison. */
  comparison?: Comparison;
  /** The report of the model under test. */
  tested: Report;
  /** One model, or the baseline and then the candidate. A name is printable, and empty for a lone model without one. */
  models: { name: string; report: Report }[];
  /** Those of the report, or of the differences. */
  metrics: string[];
  gates: ShownGate[];
  /** Its place in a plan. */
  entry?: { target: string; model: string };
}

function nameModel({ model, columns }: Report): string {
  // With a column for each class, the columns' names are those of the classes.
  const score = columns?.score?.length === 1 ? columns.score[0] : undefined;
  return formatText(model ?? score ?? columns?.predicted ?? '', NAME_LENGTH);
}

export function readScorecard(evaluation: Report | Comparison, entry?: Scorecard['entry']): Scorecard {
  const comparison = 'differences' in evaluation ? evaluation : undefined;
  const reports = comparison ? [comparison.baseline, comparison.candidate] : [evaluation as Report];
  const tested = reports[reports.length - 1];
  const own = reports.map(nameModel);
  const names = comparison && (own.includes('') || own[0] === own[1]) ? ROLES : own;
  const models = reports.map((report, index) => ({ name: names[index], report }));
  const metrics = Object.keys(comparison?.differences ?? tested.metrics);
  const gates = (evaluation.gates ?? []).map((result) => {
    const gate = parseGate(result.gate);
    const isOfDifference = !!comparison && !gate.side && !isOfInput(gate) && !isDistance(comparison, gate.name);
    return { ...result, ...gate, isOfDifference };
  });
  return { evaluation, comparison, tested, models, metrics, gates, entry };
}

/** One for a report or a comparison, one for each model of a plan, and none for an explanation. */
export function listScorecards(result: Result): Scorecard[] {
  if ('segments' in result) return [];
  if (!('targets' in result)) return [readScorecard(result)];
  return Object.entries(result.targets).flatMap(([target, models]) =>
    Object.entries(models).map(([model, evaluation]) => readScorecard(evaluation, { target, model })),
  );
}

/** Whether the metric is of both models together, as `populationStability` is, and so is no difference of their values. */
export function isDistance({ differences, candidate }: Comparison, metric: string): boolean {
  return metric in differences && !(metric in candidate.metrics);
}

/** The printable names of its target and its model. Outside a plan, there are none. */
export const entryNames = ({ entry }: Scorecard): string[] =>
  Object.values(entry ?? {}).map((name) => formatText(name));

export const nameEntry = (card: Scorecard): string => `target ${entryNames(card).join(', model ')}`;

/** Lines about each scorecard. In a plan, they begin with its target and its model. */
export function describeEach(cards: Scorecard[], describe: (card: Scorecard) => string[]): string[] {
  return cards.flatMap((card) => describe(card).map((line) => (card.entry ? `${nameEntry(card)}: ${line}` : line)));
}

/** Where each of two models has its own table or chart, its title says whose it is. */
export function titleFor<Titled extends { title: string }>(card: Scorecard, name: string, part: Titled): Titled {
  return card.comparison ? { ...part, title: `${part.title}, ${name}` } : part;
}
