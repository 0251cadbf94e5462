// The functions whose result is more than a number.
import type { Column, NumberColumn } from '../columns/types.js';
import { calibrationQuery, pointsQuery, precisionRecallQuery } from '../engine/report-curves.js';
import { RanksumError, relocate } from '../errors.js';
import { joinRows } from '../kernel/sort/layout.js';
import { type ClassTable, confusionOf } from '../metrics/class-table.js';
import { checkIsOptions, invalidOption } from '../options/rules.js';
import type { FunctionOptions } from '../options/types.js';
import type {
  AucInterval,
  AucTest,
  CalibrationCurve,
  ConfusionMatrix,
  PrecisionRecallCurve,
  RocCurve,
} from '../results.js';
import { type CalibrationFinding, calibrationCurveOf } from '../sweep/calibration.js';
import { precisionRecallCurveOf, rocCurveOf } from '../sweep/curves.js';
import type { FindingOf, Query, ReaderName } from '../sweep/sweep.js';
import { aucInterval, pairedTest } from '../uncertainty/delong.js';
import { runNow } from '../work.js';
import { type OneShot, readOnce } from './one-shot.js';

function refuseOptions(name: string, options: FunctionOptions, refused: (keyof FunctionOptions)[]): void {
  checkIsOptions(options);
  const given = refused.find((option) => options[option] !== undefined);
  if (given) throw invalidOption(`${name} does not take ${given}`);
}

function sweepOnce<Name extends ReaderName>(
  labels: Column,
  scores: NumberColumn,
  options: FunctionOptions,
  query: Query<Name>,
): OneShot & { finding: FindingOf<Name> } {
  const read = readOnce('rocAuc', labels, scores, options, { queries: [query] });
  return { ...read, finding: read.sweeps[0].find(query) };
}

export function rocCurve(labels: Column, scores: NumberColumn, options: FunctionOptions = {}): RocCurve {
  refuseOptions('rocCurve', options, ['classes']);
  return rocCurveOf(sweepOnce(labels, scores, options, pointsQuery(options.maxPoints ?? Infinity)).finding);
}

export function precisionRecallCurve(
  labels: Column,
  scores: NumberColumn,
  options: FunctionOptions = {},
): PrecisionRecallCurve {
  refuseOptions('precisionRecallCurve', options, ['classes']);
  const query = precisionRecallQuery(options.maxPoints ?? Infinity);
  return precisionRecallCurveOf(sweepOnce(labels, scores, options, query).finding);
}

export function calibrationCurve(
  labels: Column,
  scores: NumberColumn,
  options: FunctionOptions = {},
): CalibrationCurve {
  refuseOptions('calibrationCurve', options, ['classes']);
  const { sweeps } = readOnce('expectedCalibrationError', labels, scores, options);
  return calibrationCurveOf(sweeps[0].find(calibrationQuery(options.bins)) as NonNullable<CalibrationFinding>);
}

/** `counts[truth][predicted]`. The second column is predicted labels, or scores with `threshold`. */
export function confusionMatrix(labels: Column, predicted: Column, options: FunctionOptions = {}): ConfusionMatrix {
  const { table, partial } = readOnce('accuracy', labels, predicted, options, { include: ['confusion'] });
  return confusionOf(table as ClassTable, partial.labels);
}

const NOT_FOR_DELONG: (keyof FunctionOptions)[] = ['weights', 'evalSampleRate', 'classes', 'maxFpr'];

/** The AUC with DeLong's variance and confidence interval. */
export function rocAucInterval(labels: Column, scores: NumberColumn, options: FunctionOptions = {}): AucInterval {
  refuseOptions('rocAucInterval', options, NOT_FOR_DELONG);
  const { outcome, finding } = sweepOnce(labels, scores, options, { reader: 'placements', parameter: 0 });
  return aucInterval(outcome.value, finding, options.level);
}

/** DeLong's paired test of two models' scores on the same rows. The difference is candidate − baseline. */
export function compareRocAuc(
  labels: Column,
  baseline: NumberColumn,
  candidate: NumberColumn,
  options: FunctionOptions = {},
): AucTest {
  refuseOptions('compareRocAuc', options, NOT_FOR_DELONG);
  const [before, after] = Object.entries({ baseline, candidate }).map(([column, scores]) => {
    try {
      return joinRows(readOnce('rocAuc', labels, scores, options).partial.overall.histograms[0].chunks);
    } catch (error) {
      throw error instanceof RanksumError && error.column === 'scores' ? relocate(error, { column }) : error;
    }
  });
  return runNow(
    pairedTest({ positives: before.positives, baseline: before.scores, candidate: after.scores }, options.level),
  );
}
