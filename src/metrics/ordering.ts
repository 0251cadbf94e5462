// The metrics besides the AUC that depend only on the order of the scores, and the calibration error.
import { exceeds, sumWeights } from '../sweep/readers.js';
import { type Finding, getFinding, type Query, type ReaderName, type Swept } from '../sweep/sweep.js';
import { ANY_CLASSES, type Asked, FROM_ZERO, OF_BOTH, ORDER, type OrderMetric } from './metric.js';
import { checkProbabilities, lacksClass, NO_POSITIVES, type Outcome } from './outcome.js';
import { calibrationQuery } from './score-tables.js';
import { boundAveragePrecision } from './sketch-bounds.js';

/** The bias of a maximum shrinks as 1/√n at the slowest, so it is at most 1/(√2 − 1) times what halving adds to it. */
const BEST_OF_MANY = 2.5;
const FEW_FALSE_ALARMS = 8;

const lacksPositives = ({ positive }: Swept) => (positive > 0 ? undefined : NO_POSITIVES);

/** A metric that finishes one reader's finding. */
function readBy<Name extends ReaderName>(
  reader: Name,
  finish: (finding: Finding<Name>, swept: Swept, parameter: number, asked: Asked) => Outcome,
): OrderMetric {
  const query = ({ parameter }: Asked): Query<Name> => ({ reader, parameter });
  return {
    ...ORDER,
    query,
    finish: (swept, asked) => finish(getFinding(swept, query(asked)), swept, asked.parameter ?? 1, asked),
  };
}

type PointName = 'recallAtFpr' | 'recallAtPrecision' | 'bestFBeta' | 'precisionAtRecall' | 'fprAtRecall';

/** An operating point that is its reader's finding as it is. */
function point(reader: PointName, name: 'fpr' | 'precision' | 'beta' | 'recall', restsOn: 'positives' | 'bothClasses') {
  const metric = readBy(reader, (found, swept, parameter) => {
    const lack = lacksPositives(swept) ?? (restsOn === 'bothClasses' ? lacksClass(swept) : undefined);
    if (lack) return lack;
    // Flagging nothing reaches a recall of 0.
    return reader === 'fprAtRecall' && parameter === 0 ? { value: 0, threshold: Infinity } : (found as Outcome);
  });
  return { ...metric, restsOn, isOperatingPoint: true, parameter: { option: name, required: name !== 'beta' } };
}

const averagePrecision = readBy('precisionSum', (sum, swept) => {
  const value = Math.min(1, sum / swept.positive);
  return lacksPositives(swept) ?? { value, bounds: boundAveragePrecision(value, swept) };
});

const minimumCost = readBy('cheapestPoint', ({ threshold, spent, saved }, swept, _parameter, { options }) => {
  const { falsePositiveCost = 1, falseNegativeCost = 1 } = options;
  const allMissed = falseNegativeCost * (swept.positive / sumWeights(swept));
  const value = spent + (exceeds(allMissed, saved) ? allMissed - saved : 0);
  // Flagging every row or none costs no more than the cheaper mistake.
  return { value, threshold, range: [0, Math.min(falsePositiveCost, falseNegativeCost) || 1] };
});

function ofTopHits(finish: (hits: number, swept: Swept, k: number) => Outcome): OrderMetric {
  return { ...readBy('topHits', finish), weighted: false, parameter: { option: 'k', required: true } };
}

const expectedCalibrationError: OrderMetric = {
  ...ORDER,
  direction: 'lower',
  restsOn: 'bothClasses',
  // Noise alone makes every bin's gap positive, and an error that is large by chance hides much of its own bias.
  drift: 4,
  missCost: () => 2,
  query: ({ options }) => calibrationQuery(options),
  finish(swept, { options }) {
    const found = getFinding(swept, calibrationQuery(options));
    const gaps = found.bands.reduce((sum, band) => sum + Math.abs(band.predicted - band.positive), 0);
    const weight = found.bands.reduce((sum, band) => sum + sumWeights(band), 0);
    return checkProbabilities(found, options) ?? { value: gaps / weight };
  },
};

export const orderMetrics = {
  averagePrecision: { ...averagePrecision, tasks: ANY_CLASSES, sketch: true },
  ks: { ...readBy('widestGap', ({ value }, swept) => lacksClass(swept) ?? { value }), ...OF_BOTH, drift: BEST_OF_MANY },
  recallAtFpr: { ...point('recallAtFpr', 'fpr', 'bothClasses'), limitedBy: 'negative' },
  recallAtPrecision: {
    ...point('recallAtPrecision', 'precision', 'positives'),
    drift: BEST_OF_MANY,
    // While the precision allows only a few false alarms, each one more costs the hits that would make up for it.
    missCost: (recall, positives, { parameter = 0 }) =>
      recall * positives * (1 - parameter) < FEW_FALSE_ALARMS ? Math.min(positives, 1 / (1 - parameter)) : 1,
  },
  bestFBeta: { ...point('bestFBeta', 'beta', 'positives'), drift: BEST_OF_MANY },
  precisionAtRecall: { ...point('precisionAtRecall', 'recall', 'positives'), limitedBy: 'positive' },
  fprAtRecall: { ...point('fprAtRecall', 'recall', 'bothClasses'), direction: 'lower', limitedBy: 'positive' },
  minimumCost: { ...minimumCost, direction: 'lower', range: FROM_ZERO, drift: -BEST_OF_MANY, isOperatingPoint: true },
  precisionAtK: ofTopHits((hits, _swept, k) => ({ value: hits / k, mostRows: k })),
  recallAtK: ofTopHits((hits, swept) => lacksPositives(swept) ?? { value: hits / swept.positive }),
  expectedCalibrationError,
} satisfies Record<string, OrderMetric>;
