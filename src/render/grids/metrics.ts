// The tables of a result's answer: its gates, its metrics and a plan's models.
import type { Findings } from '../../results.js';
import {
  chooseDigits,
  type Estimate,
  estimator,
  metricsByInterest,
  nameInterval,
  overallEstimates,
} from '../estimates.js';
import { keepFirst } from '../fit.js';
import {
  type Digits,
  formatBounds,
  formatCount,
  formatExactly,
  formatInterval,
  formatText,
  present,
  signed,
} from '../format.js';
import { entryNames, type Scorecard, type ShownGate } from '../scorecard.js';
import { digitsAgainstLimit, passMark } from '../verdict.js';
import { type Grid, type GridColumn, type GridOptions, tabulate } from './grid.js';

export const BOUNDS_COLUMN: GridColumn<Pick<Estimate, 'bounds'>> = {
  name: 'bounds',
  cell: ({ bounds }) => formatBounds(bounds),
};

export function markColumn({ looks }: GridOptions): GridColumn<Estimate> {
  return { name: '', kind: 'mark', cell: ({ mark, look }) => mark ?? (looks && look) };
}

/** The cells of an estimate. A difference has a sign. */
function writeEstimate({ metric, value, values, interval }: Estimate, fallback: Digits) {
  const digits = chooseDigits(metric, interval, fallback);
  const ofValue = values.length > 1 ? signed(digits) : digits;
  return { values: values.map(digits), value: ofValue(value), interval: formatInterval(interval, ofValue) };
}

/** The value, or the values of two named models and their difference, and then how sure that is. */
export function estimateColumns(
  models: { name: string }[],
  intervalName: string,
  digits: Digits,
): GridColumn<Estimate>[] {
  const compared = models.length > 1 ? models : [];
  return [
    ...compared.map(({ name }, index) => ({
      name,
      cell: (each: Estimate) => writeEstimate(each, digits).values[index],
    })),
    { name: models.length > 1 ? 'difference' : 'value', cell: (each) => writeEstimate(each, digits).value },
    { name: intervalName, cell: (each) => writeEstimate(each, digits).interval },
  ];
}

/** An operating point's thresholds. Where there are two scales, each is named for the flag that takes it. */
export function thresholdScales({ probabilityThresholds }: Findings) {
  if (!probabilityThresholds) return [{ name: 'threshold', field: 'thresholds' }] as const;
  return [
    { name: '--score-threshold', field: 'thresholds' },
    { name: '--threshold', field: 'probabilityThresholds' },
  ] as const;
}

export function metricsGrid(card: Scorecard, options: GridOptions): Grid {
  const { models, comparison, tested } = card;
  const estimates = overallEstimates(card);
  const thresholds = models.flatMap(({ name: model, report }) =>
    thresholdScales(report).map(({ name, field }) => ({
      name: comparison ? `${model} ${name}` : name,
      cell: ({ metric }: Estimate) => formatExactly(report[field]?.[metric]),
    })),
  );
  const columns: GridColumn<Estimate>[] = [
    { name: 'metric', kind: 'name', cell: ({ metric }) => formatText(metric) },
    ...estimateColumns(models, nameInterval(card), options.digits),
    markColumn(options),
    ...thresholds,
    BOUNDS_COLUMN,
  ];
  const unit = tested.intervalMethod?.unit;
  const units = unit === null ? 'the rows' : unit !== undefined && `the values of ${formatText(unit)}`;
  const onlyLooks = options.looks && estimates.some(({ look }) => look);
  const hasTwoScales = models.some(({ report }) => Object.keys(report.probabilityThresholds ?? {}).length > 0);
  const grid = tabulate('Metrics', estimates, columns, [
    units && `The intervals take ${units} as independent.`,
    onlyLooks && 'To tell a real difference from noise, add --unit or --intervals.',
    estimates.some(BOUNDS_COLUMN.cell) && 'The exact value is certain to lie within its bounds.',
    hasTwoScales && '--score-threshold is on the scores as given, and --threshold on the probabilities made from them.',
  ]);
  if (estimates.some(({ mark }) => mark)) grid.forest = { estimates, legend: 'Each metric is drawn to its own scale.' };
  return grid;
}

export function aucTestGrid({ comparison }: Scorecard, { digits }: GridOptions): Grid[] {
  // Next to the metrics' own intervals, DeLong's test would be a second answer to the same question.
  if (!comparison?.rocAucTest || comparison.intervals) return [];
  const test = comparison.rocAucTest;
  const rows = [
    ['difference', signed(digits)(test.difference)],
    ['confidence interval', formatInterval(test, signed(digits))],
    ['z', digits(test.z)],
    ['p-value', test.pValue === 0 ? '< 1e-300' : digits(test.pValue)],
  ];
  return [{ title: 'Paired DeLong test of rocAuc', kinds: ['words', 'number'], rows, footnotes: [] }];
}

function writeGateValue(gate: ShownGate): string {
  const digits = (value: number) => digitsAgainstLimit(value, gate);
  const text = (gate.isOfDifference ? signed(digits) : digits)(gate.value);
  return gate.isRelative && !Number.isNaN(gate.value) ? `${text}%` : text;
}

function countJudged({ failures, judged = 0, notJudged = 0 }: ShownGate): string {
  if (!failures) return '';
  const held = `${formatCount(judged - failures.length)} of ${formatCount(judged)} held`;
  return present(judged > 0 && held, notJudged > 0 && `${formatCount(notJudged)} not judged`).join(', ');
}

export function gatesGrid({ gates }: Scorecard): Grid {
  const columns: GridColumn<ShownGate>[] = [
    { name: 'gate', kind: 'name', cell: ({ gate }) => formatText(gate) },
    { name: 'verdict', kind: 'mark', cell: ({ passed }) => passMark(passed) },
    { name: 'value', cell: writeGateValue },
    BOUNDS_COLUMN,
    { name: 'slices', kind: 'words', cell: countJudged },
  ];
  const ofSlices = gates.filter(({ failures }) => failures);
  const widened = ofSlices.some(({ end }) => end) ? ', with intervals widened for their number' : '';
  return tabulate('Gates', gates, columns, [
    ofSlices.length > 0 && `A gate on slices shows the worst of them${widened}.`,
  ]);
}

/** A line for each model of each target. A target's models show the same metric: that of its first gate. */
export function planGrid(cards: Scorecard[], options: GridOptions): Grid {
  const [shown, more] = keepFirst(options.rows, cards, 'models, those that failed first');
  const lines = shown.map((card) => {
    const estimate = estimator(card, metricsByInterest(card, card.gates)[0])();
    return { ...card, ...estimate, passed: card.evaluation.passed, cells: writeEstimate(estimate, options.digits) };
  });
  const columns: GridColumn<(typeof lines)[number]>[] = [
    { name: 'target', kind: 'name', cell: (line) => entryNames(line)[0] },
    { name: 'model', kind: 'name', cell: (line) => entryNames(line)[1] },
    { name: 'gates', kind: 'mark', cell: ({ passed }) => passed !== undefined && passMark(passed) },
    { name: 'baseline', kind: 'name', cell: ({ comparison, models }) => comparison && models[0].name },
    { name: 'metric', kind: 'name', cell: ({ metric }) => formatText(metric) },
    { name: 'value', cell: ({ cells }) => cells.values.at(-1) ?? cells.value },
    { name: 'difference', cell: ({ cells }) => cells.values.length > 1 && cells.value },
    { name: 'interval', cell: ({ cells }) => cells.interval },
    markColumn(options),
  ];
  const hasChange = lines.some(({ comparison, interval }) => comparison && interval);
  return tabulate('Models', lines, columns, [
    hasChange && 'Against a baseline, the interval is of the difference.',
    more,
  ]);
}
