import { PROBABILITIES } from '../columns/numbers.js';
import { calibrationError } from '../sweep/calibration.js';
import type { FindingOf, Query, ReaderName, Swept } from '../sweep/sweep.js';
import {
  type Asked,
  BINARY,
  CLASSIFICATION,
  NO_POSITIVES,
  ONE_CLASS,
  type OrderMetric,
  type Outcome,
  strays,
  UNIT_RANGE,
} from './metric.js';
import { aucBounds, averagePrecisionBounds } from './sketch-bounds.js';

const ORDER = {
  family: 'order',
  tasks: BINARY,
  direction: 'higher',
  range: UNIT_RANGE,
  weighted: true,
  sketch: false,
  restsOn: 'positives',
} as const;
const OF_BOTH = { ...ORDER, restsOn: 'bothClasses' } as const;

function lacksBothClasses({ totals }: Swept): Outcome | undefined {
  return totals.negative > 0 && totals.positive > 0 ? undefined : ONE_CLASS;
}

function lacksPositives({ totals }: Swept): Outcome | undefined {
  return totals.positive > 0 ? undefined : NO_POSITIVES;
}

/** A metric that is one reader's finding, finished. */
function readBy<Name extends ReaderName>(
  reader: Name,
  finish: (finding: FindingOf<Name>, swept: Swept, parameter: number) => Outcome,
  parameterOf = ({ parameter }: Asked): number => parameter ?? 1,
): Pick<OrderMetric, 'query' | 'finish'> {
  const query = (asked: Asked): Query<Name> => ({ reader, parameter: parameterOf(asked) });
  return { query, finish: (swept, asked) => finish(swept.find(query(asked)), swept, parameterOf(asked)) };
}

export function isWholeCurve({ parameter }: Asked): boolean {
  return (parameter ?? 1) === 1;
}

/** The standardisation of McClish (1989): ½ for a chance model, and 1 for a perfect one. */
const partialAuc = readBy('partialArea', (area, _swept, maxFpr) => {
  const chance = (maxFpr * maxFpr) / 2;
  return { value: Math.min(1, (1 + (area - chance) / (maxFpr - chance)) / 2) };
});

export const orderMetrics = {
  rocAuc: {
    ...OF_BOTH,
    tasks: CLASSIFICATION,
    sketch: true,
    parameter: { option: 'maxFpr', required: false },
    query: (asked) => (isWholeCurve(asked) ? undefined : partialAuc.query(asked)),
    finish: (swept, asked) =>
      lacksBothClasses(swept) ?? (isWholeCurve(asked) ? { value: swept.auc() } : partialAuc.finish(swept, asked)),
    bound: aucBounds,
  },
  averagePrecision: {
    ...ORDER,
    tasks: CLASSIFICATION,
    sketch: true,
    ...readBy(
      'precisionSum',
      (sum, swept) => lacksPositives(swept) ?? { value: Math.min(1, sum / swept.totals.positive) },
    ),
    bound: averagePrecisionBounds,
  },
  ks: {
    ...OF_BOTH,
    tasks: CLASSIFICATION,
    ...readBy('widestGap', ({ value }, swept) => lacksBothClasses(swept) ?? { value }),
  },
  recallAtFpr: {
    ...OF_BOTH,
    isOperatingPoint: true,
    parameter: { option: 'fpr', required: true },
    ...readBy('recallAtFpr', (point, swept) => lacksPositives(swept) ?? lacksBothClasses(swept) ?? point),
  },
  recallAtPrecision: {
    ...ORDER,
    isOperatingPoint: true,
    parameter: { option: 'precision', required: true },
    ...readBy('recallAtPrecision', (point, swept) => lacksPositives(swept) ?? point),
  },
  bestFBeta: {
    ...ORDER,
    isOperatingPoint: true,
    parameter: { option: 'beta', required: false },
    ...readBy('bestFBeta', (point, swept) => lacksPositives(swept) ?? point),
  },
  precisionAtK: {
    ...ORDER,
    weighted: false,
    parameter: { option: 'k', required: true },
    ...readBy('topHits', (hits, _swept, k) => ({ value: hits / k })),
  },
  recallAtK: {
    ...ORDER,
    weighted: false,
    parameter: { option: 'k', required: true },
    ...readBy('topHits', (hits, swept) => lacksPositives(swept) ?? { value: hits / swept.totals.positive }),
  },
  expectedCalibrationError: {
    ...ORDER,
    direction: 'lower',
    restsOn: undefined,
    ...readBy(
      'calibration',
      (bins) => (Array.isArray(bins) ? { value: calibrationError(bins) } : (strays(bins, PROBABILITIES) as Outcome)),
      ({ options }) => options.bins,
    ),
  },
} satisfies Record<string, OrderMetric>;
