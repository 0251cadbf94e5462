import { changesScores, type Scale, toProbabilities } from '../../kernel/sums/scale.js';
import type { Section } from './section.js';

/** An operating point's threshold on the scale of the option `threshold`. Infinity flags nothing on either scale. */
export function probabilityThreshold(threshold: number, scale: Scale): number {
  if (threshold === Infinity) return threshold;
  const isProbability = scale.logits || (threshold >= 0 && threshold <= 1);
  return isProbability && !Number.isNaN(threshold) ? toProbabilities(Float64Array.of(threshold), scale)[0] : Number.NaN;
}

export const thresholds: Section = {
  readsClasses: false,
  needs: () => [],

  fields({ model: { requests, settings }, estimates }, slice) {
    const points = requests.flatMap(({ label, metric }, index): [string, number][] =>
      metric.family === 'order' && metric.isOperatingPoint
        ? [[label, estimates[index].details[slice]?.threshold ?? Number.NaN]]
        : [],
    );
    const fields = { thresholds: Object.fromEntries(points) };
    if (!changesScores(settings) || points.length === 0) return fields;
    const converted = points.map(([label, threshold]) => [label, probabilityThreshold(threshold, settings)]);
    return { ...fields, probabilityThresholds: Object.fromEntries(converted) };
  },
};
