import { PROBABILITIES } from '../columns/numbers.js';
import { option } from '../errors.js';
import { invalidOption } from '../options/rules.js';
import { areProbabilities, calibrationError, calibrationQuery } from '../sweep/calibration.js';
import { exceeds } from '../sweep/limits.js';
import type { FindingOf, Query, ReaderName, Swept } from '../sweep/sweep.js';
import {
  ANY_CLASSES,
  type Asked,
  BINARY,
  FROM_ZERO,
  NO_POSITIVES,
  ONE_CLASS,
  type OrderMetric,
  type Outcome,
  type RowsMetric,
  strays,
  UNIT_RANGE,
} from './metric.js';
import { oneAgainstOne } from './one-against-one.js';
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

/** The bias of a maximum shrinks as 1/√n at the slowest, so it is at most 1/(√2 − 1) times what halving adds to it. */
const BEST_OF_MANY = 2.5;
const FEW_FALSE_ALARMS = 8;

function lacksBothClasses({ totals }: Swept): Outcome | undefined {
  return totals.negative > 0 && totals.positive > 0 ? undefined : ONE_CLASS;
}

function lacksPositives({ totals }: Swept): Outcome | undefined {
  return totals.positive > 0 ? undefined : NO_POSITIVES;
}

/** A metric that is one reader's finding, finished. */
function readBy<Name extends ReaderName>(
  reader: Name,
  finish: (finding: FindingOf<Name>, swept: Swept, parameter: number, asked: Asked) => Outcome,
): Pick<OrderMetric, 'query' | 'finish'> {
  const parameterOf = ({ parameter }: Asked): number => parameter ?? 1;
  const query = (asked: Asked): Query<Name> => ({ reader, parameter: parameterOf(asked) });
  return { query, finish: (swept, asked) => finish(swept.find(query(asked)), swept, parameterOf(asked), asked) };
}

/** The standardisation of McClish (1989): ½ for a chance model, and 1 for a perfect one. */
const partialAuc: OrderMetric = {
  ...OF_BOTH,
  tasks: ANY_CLASSES,
  parameter: { option: 'maxFpr', required: false },
  ...readBy('partialArea', (area, swept, maxFpr) => {
    const chance = (maxFpr * maxFpr) / 2;
    return lacksBothClasses(swept) ?? { value: Math.min(1, (1 + (area - chance) / (maxFpr - chance)) / 2) };
  }),
};

const wholeAuc = {
  ...OF_BOTH,
  tasks: ANY_CLASSES,
  sketch: true,
  query: () => undefined,
  finish: (swept) => lacksBothClasses(swept) ?? { value: swept.auc() },
  bound: aucBounds,
} satisfies OrderMetric;

/** The AUC over pairs of classes, where the options ask for it. */
function overPairs({ parameter = 1, options }: Asked): RowsMetric | undefined {
  if (options.multiClass !== 'ovo' || options.task !== 'multiclass') return undefined;
  const refused = options.average === 'micro' ? option('average', 'micro') : parameter < 1 && option('maxFpr');
  if (refused) throw invalidOption(`${option('multiClass', 'ovo')} does not go with ${refused}`, 'multiClass');
  return { ...OF_BOTH, family: 'rows', tasks: ['multiclass'], measure: oneAgainstOne };
}

const giniOf = (auc: number): number => 2 * auc - 1;

const gini: OrderMetric = {
  ...wholeAuc,
  range: [-1, 1],
  finish: (swept) => lacksBothClasses(swept) ?? { value: giniOf(swept.auc()) },
  bound: (_value, sketch, swept, weighted) =>
    aucBounds(swept.auc(), sketch, swept, weighted).map(giniOf) as [number, number],
  variant(asked) {
    const auc = overPairs(asked);
    const measure: RowsMetric['measure'] = function* (rows) {
      const found = yield* oneAgainstOne(rows, asked);
      return { ...found, value: giniOf(found.value), without: found.without?.map(giniOf) };
    };
    return auc && { ...auc, range: gini.range, measure };
  },
};

const minimumCost = readBy('cheapestPoint', ({ threshold, spent, saved }, { totals }, _parameter, { options }) => {
  const { falsePositiveCost = 1, falseNegativeCost = 1 } = options;
  const allMissed = falseNegativeCost * (totals.positive / (totals.negative + totals.positive));
  const value = spent + (exceeds(allMissed, saved) ? allMissed - saved : 0);
  // Flagging every row or none costs no more than the cheaper mistake.
  return { value, threshold, range: [0, Math.min(falsePositiveCost, falseNegativeCost) || 1] };
});

export const orderMetrics = {
  rocAuc: {
    ...wholeAuc,
    parameter: partialAuc.parameter,
    variant: (asked) => overPairs(asked) ?? ((asked.parameter ?? 1) < 1 ? partialAuc : undefined),
  },
  gini,
  averagePrecision: {
    ...ORDER,
    tasks: ANY_CLASSES,
    sketch: true,
    ...readBy(
      'precisionSum',
      (sum, swept) => lacksPositives(swept) ?? { value: Math.min(1, sum / swept.totals.positive) },
    ),
    bound: averagePrecisionBounds,
  },
  ks: {
    ...OF_BOTH,
    drift: BEST_OF_MANY,
    tasks: ANY_CLASSES,
    ...readBy('widestGap', ({ value }, swept) => lacksBothClasses(swept) ?? { value }),
  },
  recallAtFpr: {
    ...OF_BOTH,
    isOperatingPoint: true,
    parameter: { option: 'fpr', required: true },
    limitedBy: 'negative',
    ...readBy('recallAtFpr', (point, swept) => lacksPositives(swept) ?? lacksBothClasses(swept) ?? point),
  },
  recallAtPrecision: {
    ...ORDER,
    // While the precision allows only a few false alarms, each one more costs the hits that would make up for it.
    missCost: (recall, positives, { parameter = 0 }) =>
      recall * positives * (1 - parameter) < FEW_FALSE_ALARMS ? Math.min(positives, 1 / (1 - parameter)) : 1,
    drift: BEST_OF_MANY,
    isOperatingPoint: true,
    parameter: { option: 'precision', required: true },
    ...readBy('recallAtPrecision', (point, swept) => lacksPositives(swept) ?? point),
  },
  bestFBeta: {
    ...ORDER,
    drift: BEST_OF_MANY,
    isOperatingPoint: true,
    parameter: { option: 'beta', required: false },
    ...readBy('bestFBeta', (point, swept) => lacksPositives(swept) ?? point),
  },
  precisionAtRecall: {
    ...ORDER,
    isOperatingPoint: true,
    parameter: { option: 'recall', required: true },
    limitedBy: 'positive',
    ...readBy('precisionAtRecall', (point, swept) => lacksPositives(swept) ?? point),
  },
  fprAtRecall: {
    ...OF_BOTH,
    direction: 'lower',
    isOperatingPoint: true,
    parameter: { option: 'recall', required: true },
    limitedBy: 'positive',
    ...readBy('fprAtRecall', (point, swept, recall) => {
      const lack = lacksPositives(swept) ?? lacksBothClasses(swept);
      return lack ?? (recall === 0 ? { value: 0, threshold: Infinity } : (point as Outcome));
    }),
  },
  minimumCost: {
    ...ORDER,
    direction: 'lower',
    range: FROM_ZERO,
    drift: -BEST_OF_MANY,
    isOperatingPoint: true,
    ...minimumCost,
  },
  precisionAtK: {
    ...ORDER,
    weighted: false,
    parameter: { option: 'k', required: true },
    ...readBy('topHits', (hits, _swept, k) => ({ value: hits / k, mostRows: k })),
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
    restsOn: 'bothClasses',
    // Noise alone makes every bin's gap positive, and a luckily large error hides much of its own bias.
    drift: 4,
    missCost: () => 2,
    query: ({ options }) => calibrationQuery(options),
    finish(swept, { options }) {
      const found = swept.find(calibrationQuery(options));
      return areProbabilities(found, options)
        ? { value: calibrationError(found) }
        : (strays(found, PROBABILITIES) as Outcome);
    },
  },
} satisfies Record<string, OrderMetric>;
