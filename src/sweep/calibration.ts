import type { Scale } from '../kernel/sums/scale.js';
import { OPTIONS } from '../options/table.js';
import type { MetricOptions } from '../options/types.js';
import type { CalibrationCurve } from '../results.js';
import { type Bands, sumWeights } from './bands.js';
import type { Query } from './sweep.js';

export function calibrationQuery({
  bins = OPTIONS.bins.default as number,
  binning,
}: Pick<MetricOptions, 'bins' | 'binning'>): Query<'quantileBands' | 'uniformBands'> {
  return { reader: binning === 'uniform' ? 'uniformBands' : 'quantileBands', parameter: bins };
}

export function areProbabilities({ lowest, highest }: Bands, { logits }: Scale): boolean {
  return logits === true || (lowest >= 0 && highest <= 1);
}

export function buildCalibrationCurve({ bands }: Bands): CalibrationCurve {
  const ascending = bands.toReversed();
  return {
    predicted: Float64Array.from(ascending, (band) => band.predicted / sumWeights(band)),
    observed: Float64Array.from(ascending, (band) => band.positive / sumWeights(band)),
    weight: Float64Array.from(ascending, sumWeights),
  };
}

export function calibrationError({ bands }: Bands): number {
  const gaps = bands.reduce((sum, band) => sum + Math.abs(band.predicted - band.positive), 0);
  return gaps / bands.reduce((sum, band) => sum + sumWeights(band), 0);
}
