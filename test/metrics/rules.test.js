import { describe, test } from 'vitest';
import { expectClose } from '../naive/assertions.js';
import { exported } from '../naive/exported.js';
import { byShards } from './by-shards.js';

const { log, log2, LN2 } = Math;
const f32 = (...values) => Float32Array.of(...values);
const half = { threshold: 0.5 };
const alone = (rows, k) => ({ groups: Array(rows).fill('q'), k });
/** With positives in rows 0 and 2, five of the six pairs are in order. */
const five = [0.9, 0.6, 0.5, 0.3, 0.1];
const pair = (yes, no) => [yes, no, yes, no, no];

/** By topic: [title, call, the value worked out on paper]. */
const rulesFor = (r) => ({
  ties: [
    ['a tied pair counts half', () => r.rocAuc([0, 1, 1, 0], [7, 7, 9, 1]), 7 / 8],
    ['0 equals -0', () => r.rocCurve([0, 1, 1], f32(-0, 0, -0)).tpr, [0, 1]],
    ['f64 is never narrowed', () => r.rocAuc([1, 0], [1 + 2 ** -52, 1]), 1],
    ['nor are large integers', () => r.rocAuc([1, 0], Uint32Array.of(2 ** 32 - 1, 2 ** 32 - 2)), 1],
    ['nor are bigints up to 2^53', () => r.rocAuc([1, 0], BigInt64Array.of(2n ** 53n - 1n, 2n ** 53n - 2n)), 1],
    ['a tie across the cut-off is shared', () => r.recallAtK([1, 1, 0, 0, 1], [9, 4, 4, 4, 4], { k: 2 }), 1.5 / 3],
    ['tied grades share their discounts', () => r.ndcg([0, 2], [5, 5], alone(2)), (1 + 1 / log2(3)) / 2],
  ],
  labels: [
    ['false and true', () => r.rocAuc(pair(true, false), five), 5 / 6],
    ['-1 and 1', () => r.rocAuc(Int8Array.from(pair(1, -1)), five), 5 / 6],
    ['-0 is 0', () => r.rocAuc(Float32Array.from(pair(1, -0)), five), 5 / 6],
    ['a named positive, though it sorts first', () => r.rocAuc(pair('bad', 'good'), five, { positive: 'bad' }), 5 / 6],
    ['0 as the positive', () => r.rocAuc(pair(0, 1), five, { positive: 0 }), 5 / 6],
    ['false as the positive', () => r.rocAuc(pair(0, 1), five, { positive: false }), 5 / 6],
    ['the positive decides the loss', () => r.logLoss([1, 2], [0.25, 0.75], { positive: 1 }), log(4)],
    ['and the predicted label', () => r.precision([...'aab'], [...'abb'], { positive: 'b' }), 1 / 2],
    ['accuracy takes any classes', () => r.accuracy([...'abcc'], [...'abdc']), 3 / 4],
    ['as does an average', () => r.recall([...'abcc'], [...'abdc'], { average: 'macro' }), 2.5 / 4],
    ['numeric classes ascend by value', () => r.confusionMatrix([10, 9], [-2, 9]).classes, ['-2', '9', '10']],
    ['other classes by text', () => r.confusionMatrix(['b', 10], ['a', 9]).classes, ['10', '9', 'a', 'b']],
    [
      'truth is the row',
      () => r.confusionMatrix([0, 0, 0, 1], [1, 1, 0, 1]).counts,
      [
        [1, 2],
        [0, 1],
      ],
    ],
    ['classes name the columns', () => r.logLoss(['a'], [0.75, 0.25], { classes: ['b', 'a'] }), log(4)],
    ['the first highest score is predicted', () => r.accuracy([1], [0.2, 0.4, 0.4], { classes: 3 }), 1],
    ['any grade above 0 is relevant', () => r.groupRecall([0.1, 4, 0], [3, 1, 2], alone(3, 1)), 1 / 2],
  ],
  keys: [
    ['1, 1n, "1" and true are one label', () => r.accuracy([1, 1n, '1', true], ['1', true, 1, 1n]), 1],
    ['"007" is not 7', () => r.accuracy(['007', '7'], [7, 7]), 1 / 2],
    ['positive compares by text', () => r.rocAuc(BigInt64Array.from(pair(5n, 6n)), five, { positive: '5' }), 5 / 6],
    ['64-bit labels stay apart', () => r.accuracy([2n ** 60n, 2n ** 60n + 1n], [2n ** 60n, 2n ** 60n]), 1 / 2],
    ['text labels meet a count of classes', () => r.logLoss(['1'], [0.75, 0.25], { classes: 2 }), log(4)],
  ],
  widths: [
    ['f32 widens exactly', () => r.mae(f32(0.1), [0.1]), Math.fround(0.1) - 0.1],
    ['f64 weights are not narrowed', () => r.pcoc([1, 0], f32(0, 1), { weights: [1, 0.1] }), 0.1],
    ['a curve gives the f32 scores', () => r.rocCurve([1, 0], f32(0.7, 0.1)).thresholds[1], Math.fround(0.7)],
  ],
  calibration: [
    ['gaps do not cancel', () => r.expectedCalibrationError([1, 0, 0], [0.25, 0.75, 0.75]), 0.75],
    [
      'equal scores share a bin',
      () => r.calibrationCurve([0, 1, 0, 1], [0.2, 0.2, 0.2, 0.9], { bins: 4 }).weight,
      [3, 1],
    ],
    ['the last bin includes 1', () => r.calibrationCurve([0, 1], [0.95, 1], { binning: 'uniform' }).weight, [2]],
    [
      'an edge opens its bin',
      () => r.calibrationCurve([0, 1, 1], [0.29, 0.3, 0.31], { binning: 'uniform' }).weight,
      [1, 2],
    ],
    [
      'also where score × bins rounds down',
      () => r.calibrationCurve([0, 1], [0.29, 0.295], { binning: 'uniform', bins: 100 }).weight,
      [2],
    ],
  ],
  'no guessing': [
    ['an inverted model', () => r.rocAuc(pair(0, 1), five), 1 / 6],
    ['KS is a distance', () => r.ks([1, 0], [0.1, 0.9]), 1],
    ['logits within [0, 1] stay logits', () => r.logLoss([1], [0], { logits: true }), LN2],
    ['saturated logits rank as given', () => r.rocAuc([0, 1], [50, 51], { logits: true, trainSampleRate: 0.1 }), 1],
    ['curves keep the given scale', () => r.rocCurve([0, 1], [-3, 2], { logits: true }).thresholds, [Infinity, 2, -3]],
  ],
  threshold: [
    ['a score on it is positive', () => r.recall([1, 1], [0.5, 0.5 - 2 ** -54], half), 1 / 2],
    ['it is rounded to f32 for f32', () => r.recall([1], f32(0.9), { threshold: 0.9 }), 1],
    ['and not for f64', () => r.recall([1], [Math.fround(0.9)], { threshold: 0.9 }), 0],
    ['0 is a threshold', () => r.accuracy([1, 1, 0], [0.2, -0, -0.2], { threshold: 0 }), 1],
    ['it follows logits', () => r.recall([1, 1], [0.1, -0.1], { ...half, logits: true }), 1 / 2],
    ['and the correction', () => r.recall([1, 1], [0.85, 0.75], { ...half, trainSampleRate: 0.25 }), 1 / 2],
    [
      'the highest of equal operating points',
      () => r.recallAtFpr([1, 0, 0, 1], [4, 3, 2, 1], { fpr: 0.5 }),
      { value: 0.5, threshold: 4 },
    ],
    [
      'none qualifies',
      () => r.recallAtPrecision([0, 1], [2, 1], { precision: 0.9 }),
      { value: 0, threshold: Infinity },
    ],
    [
      'precision may dip and recover',
      () => r.recallAtPrecision([1, 0, 1, 1], [4, 3, 2, 1], { precision: 0.75 }),
      { value: 1, threshold: 1 },
    ],
  ],
  scores: [
    ['infinities rank and tie', () => r.rocAuc([1, 0, 1, 0], [Infinity, 1e308, -Infinity, -Infinity]), 5 / 8],
    ['a row not retrieved still counts', () => r.groupRecall([1, 1], [0.2, -Infinity], alone(2, 5)), 1 / 2],
    ['and is in no list', () => r.groupPrecision([1, 0], [0.2, -Infinity], alone(2)), 1],
    ['but in one list it ranks', () => r.recallAtK([1, 1], [0.2, -Infinity], { k: 5 }), 1],
  ],
  weights: [
    [
      'f32 weights add in f64',
      () => r.accuracy([1, 0, 0], [0, 0, 0], { weights: f32(2 ** 25, 1, 1) }),
      2 / (2 ** 25 + 2),
    ],
    [
      'counts are exact past 2^32',
      () => r.confusionMatrix([1, 1], [1, 1], { weights: [2 ** 40, 1] }).counts[0][0] - 2 ** 40,
      1,
    ],
    [
      'a light row beside a heavy one',
      () => r.rocAuc([0, 0, 1], [3, 1, 2], { weights: [2 ** 40, 1, 1] }) * (2 ** 40 + 1),
      1,
    ],
    [
      'weight 0 adds no point',
      () => r.precisionRecallCurve([0, 1, 1], [3, 2, 1], { weights: [0, 1, 0] }).thresholds,
      [2],
    ],
    ['nor a class', () => r.confusionMatrix([...'ab'], [...'ac'], { weights: [1, 0] }).classes, ['a']],
    ['nor a zero target', () => r.mape([0, 4], [1, 5], { weights: [0, 1] }), 25],
    ['nor an infinite loss', () => r.logLoss([0, 1], [Infinity, 0], { logits: true, weights: [0, 1] }), LN2],
    ['evalSampleRate weights the negatives', () => r.averagePrecision([0, 1], [2, 1], { evalSampleRate: 0.1 }), 1 / 11],
  ],
  'average precision': [
    ['is a step sum', () => r.averagePrecision([0, 1, 1], [3, 2, 1]), (1 / 2 + 2 / 3) / 2],
    ['of a constant model is the base rate', () => r.averagePrecision([0, 0, 1, 0], f32(0, 0, 0, 0)), 1 / 4],
    ['without negatives is 1', () => r.averagePrecision([1, 1], [1, 2]), 1],
  ],
  accuracy: [['balanced, over the classes in the labels', () => r.balancedAccuracy([0, 0, 0, 1], [0, 2, 3, 1]), 2 / 3]],
  'log loss': [
    ['clips 0 and 1 alike', () => r.logLoss([1, 0], [0, 1]), 52 * LN2],
    ['at f32 too', () => r.logLoss([1, 0], f32(1e-30, 1)), 52 * LN2],
    ['and over classes', () => r.logLoss([0], f32(0, 1, 0), { classes: 3 }), 52 * LN2],
    ['does not clip logits', () => r.logLoss([1, 0], f32(-900, 700), { logits: true }), 800],
    ['takes infinite logits', () => r.logLoss([1, 0], [Infinity, -Infinity], { logits: true }), 0],
    ['and masked classes', () => r.logLoss([0], [5, -Infinity, 5], { classes: 3, logits: true }), LN2],
    ['needs only one class', () => r.logLoss([0, 0], [0.5, 0.75]), 1.5 * LN2],
    [
      'is normalized by a given base rate',
      () => r.normalizedEntropy([1, 0], [0.5, 0.5], { baseRate: 0.25 }),
      1 / (2 - 0.75 * log2(3)),
    ],
  ],
  PCOC: [
    ['is above 1 for over-prediction', () => r.pcoc([1, 0], [0.75, 0.5], { weights: [1, 3] }), 2.25],
    ['is restored by the correction', () => r.pcoc([1, 0, 0, 0, 0], Array(5).fill(0.5), { trainSampleRate: 0.25 }), 1],
  ],
  regression: [
    ['MAPE is in percent of |target|', () => r.mape([-4, 8], [-5, 8]), 12.5],
    [
      'skipped zero targets leave the mean',
      () => r.mape([-0, 4], [9, 2], { zeroTargets: 'skip', weights: [5, 1] }),
      50,
    ],
    ['RMSLE is defined above -1', () => r.rmsle([-0.75], [0]), log(4)],
    ['R² has no floor', () => r.r2([1, 3], [5, -1]), -15],
    ['R² survives a large offset', () => r.r2([1e12, 1e12 + 1, 1e12 + 3], [1e12, 1e12 + 1, 1e12 + 2]), 11 / 14],
    ['integers do not wrap', () => r.mse(Uint8Array.of(0), Uint8Array.of(200)), 40_000],
    ['f32 squares do not overflow', () => r.rmse(f32(0), f32(2 ** 100)), 2 ** 100],
  ],
  'top-k': [
    ['precision divides by k', () => r.precisionAtK([1, 0, 1], [3, 2, 1], { k: 8 }), 1 / 4],
    ['in a group too', () => r.groupPrecision([1, 0, 1], [3, 2, 1], alone(3, 8)), 1 / 4],
    ['MAP divides by all relevant rows', () => r.meanAveragePrecision([1, 1, 1], [3, 2, 1], alone(3, 1)), 1 / 3],
  ],
  groups: [
    ['one class is skipped', () => r.groupAuc([1, 1, 0, 0], [5, 1, 2, 3], { groups: [...'abbc'] }), 0],
    ['nothing relevant is skipped', () => r.mrr([0, 0, 1], [9, 2, 1], { groups: [...'abb'] }), 1 / 2],
  ],
  undefined: [
    [
      'AUC of one class',
      () => [r.rocAuc([1, 1], [1, 2]), r.ks([0], [1]), r.rocAuc([0], [1], { maxFpr: 0.5 })],
      [NaN, NaN, NaN],
    ],
    ['one class left by the weights', () => r.rocAuc([1, 0], [1, 2], { weights: [1, 0] }), NaN],
    [
      'no positives',
      () => [r.averagePrecision, r.pcoc, r.normalizedEntropy].map((metric) => metric([0], [0.5])),
      [NaN, NaN, NaN],
    ],
    [
      'nor an operating point',
      () => [r.bestFBeta([0], [1]).value, r.recallAtFpr([0], [1], { fpr: 1 }).value],
      [NaN, NaN],
    ],
    ['every group skipped', () => [r.groupAuc, r.ndcg].map((metric) => metric([0], [1], alone(1))), [NaN, NaN]],
    ['0/0 is 0', () => [r.precision, r.recall, r.f1].map((metric) => metric([0], [0])), [0, 0, 0]],
    [
      'or zeroDivision',
      () => [r.precision, r.recall, r.f1].map((metric) => metric([0], [0], { zeroDivision: 1 })),
      [1, 1, 1],
    ],
    ['F without a hit is 0, not 0/0', () => r.f1([1, 0], [0, 0], { zeroDivision: 1 }), 0],
    [
      'MCC, FPR and R² at 0/0',
      () => [r.mcc([0, 1], [1, 1]), r.falsePositiveRate([1], [1]), r.r2([2], [2])],
      [NaN, NaN, NaN],
    ],
    ['R² of a constant target', () => r.r2([0.1, 0.1, 0.1], [0.1, 0.2, 0.3]), NaN],
    ['MAPE at a zero target', () => [r.mape([0, 1], [0, 1]), r.mape([0], [1], { zeroTargets: 'skip' })], [NaN, NaN]],
    [
      'a class without rows',
      () =>
        ['macro', 'weighted'].map((average) =>
          r.rocAuc([0, 1], [0.6, 0.3, 0.1, 0.2, 0.7, 0.1], { classes: 3, average }),
        ),
      [NaN, 1],
    ],
  ],
});

describe.each(Object.entries({ functions: exported, 'stored shards': byShards }))('through %s', (_route, library) => {
  describe.each(Object.entries(rulesFor(library)))('%s', (_topic, cases) => {
    test.each(cases)('%s', (_title, call, expected) => expectClose(call(), expected));
  });
});
