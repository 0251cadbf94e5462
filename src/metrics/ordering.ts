import { PROBABILITIES } from '../columns/numbers.js';
import { calibrationError, DEFAULT_BINS } from '../sweep/calibration.js';
import type { FindingOf, Query, ReaderName, Sweep } from '../sweep/sweep.js';
import {
  type Asked,
  BINARY,
  CLASSIFICATION,
  NO_POSITIVES,
  ONE_CLASS,
  type OrderMetric,
  type Outcome,
  outside,
} from './metric.js';
import { aucBounds, averagePrecisionBounds } from './sketch-bounds.js';

const ORDER = { needs: 'order', tasks: BINARY, direction: 'higher', weighted: true, sketch: false } as const;

function lacksBothClasses({ totals }: Sweep): Outcome | undefined {
  return totals.negative > 0 && totals.positive > 0 ? undefined : ONE_CLASS;
}

function lacksPositives({ totals }: Sweep): Outcome | undefined {
  return totals.positive > 0 ? undefined : NO_POSITIVES;
}

/** A metric that is one reader's finding, finished. */
function readBy<Name extends ReaderName>(
  reader: Name,
  finish: (finding: FindingOf<Name>, sweep: Sweep, parameter: number) => Outcome,
  parameterOf = ({ parameter }: Asked): number => parameter ?? 1,
): Pick<OrderMetric, 'query' | 'finish'> {
  const query = (asked: Asked): Query<Name> => ({ reader, parameter: parameterOf(asked) });
  return { query, finish: (sweep, asked) => finish(sweep.find(query(asked)), sweep, parameterOf(asked)) };
}

export function isWholeCurve({ parameter }: Asked): boolean {
  return (parameter ?? 1) === 1;
}

/** McClish's standardisation: ½ for a chance model, and 1 for a perfect one. */
const partialAuc = readBy('partialArea', (area, _sweep, maxFpr) => {
  const chance = (maxFpr * maxFpr) / 2;
  return { value: Math.min(1, (1 + (area - chance) / (maxFpr - chance)) / 2) };
});

export const orderMetrics: OrderMetric[] = [
  {
    ...ORDER,
    name: 'rocAuc',
    tasks: CLASSIFICATION,
    sketch: true,
    parameter: { option: 'maxFpr', required: false },
    query: (asked) => (isWholeCurve(asked) ? undefined : partialAuc.query(asked)),
    finish: (sweep, asked) =>
      lacksBothClasses(sweep) ?? (isWholeCurve(asked) ? { value: sweep.auc() } : partialAuc.finish(sweep, asked)),
    bound: aucBounds,
  },
  {
    ...ORDER,
    name: 'averagePrecision',
    tasks: CLASSIFICATION,
    sketch: true,
    ...readBy(
      'precisionSum',
      (sum, sweep) => lacksPositives(sweep) ?? { value: Math.min(1, sum / sweep.totals.positive) },
    ),
    bound: averagePrecisionBounds,
  },
  {
    ...ORDER,
    name: 'ks',
    tasks: CLASSIFICATION,
    ...readBy('widestGap', ({ value }, sweep) => lacksBothClasses(sweep) ?? { value }),
  },
  {
    ...ORDER,
    name: 'recallAtFpr',
    parameter: { option: 'fpr', required: true },
    ...readBy('recallAtFpr', (point, sweep) => lacksPositives(sweep) ?? lacksBothClasses(sweep) ?? point),
  },
  {
    ...ORDER,
    name: 'recallAtPrecision',
    parameter: { option: 'precision', required: true },
    ...readBy('recallAtPrecision', (point, sweep) => lacksPositives(sweep) ?? point),
  },
  {
    ...ORDER,
    name: 'bestFBeta',
    parameter: { option: 'beta', required: false },
    ...readBy('bestFBeta', (point, sweep) => lacksPositives(sweep) ?? point),
  },
  {
    ...ORDER,
    name: 'precisionAtK',
    weighted: false,
    parameter: { option: 'k', required: true },
    ...readBy('topHits', (hits, _sweep, k) => ({ value: hits / k })),
  },
  {
    ...ORDER,
    name: 'recallAtK',
    weighted: false,
    parameter: { option: 'k', required: true },
    ...readBy('topHits', (hits, sweep) => lacksPositives(sweep) ?? { value: hits / sweep.totals.positive }),
  },
  {
    ...ORDER,
    name: 'expectedCalibrationError',
    direction: 'lower',
    ...readBy(
      'calibration',
      (bins) => (bins ? { value: calibrationError(bins) } : outside(PROBABILITIES)),
      ({ options }) => options.bins ?? DEFAULT_BINS,
    ),
  },
];
