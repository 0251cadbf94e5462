// Reports written out by hand, so that the renderers are tested apart from the engine.

export const report = (fields) => ({
  task: 'binary',
  rows: 1234567,
  droppedRows: 0,
  exact: true,
  metrics: { rocAuc: 0.75, logLoss: 0.00001234 },
  notes: [],
  slices: [],
  ...fields,
});

export const slice = (by, fields) => ({ by, rows: 10, metrics: { rocAuc: 0.5, logLoss: 1 }, notes: [], ...fields });

const differences = (baseline, candidate) =>
  Object.fromEntries(Object.entries(candidate.metrics).map(([name, value]) => [name, value - baseline.metrics[name]]));

export const comparison = (baseline, candidate, fields) => ({
  baseline,
  candidate,
  differences: differences(baseline, candidate),
  slices: candidate.slices.map((own, index) => ({
    by: own.by,
    rows: own.rows,
    differences: differences(baseline.slices[index], own),
  })),
  rocAucTest: { difference: 0.05, z: 2.5, pValue: 0.0124, low: 0.01, high: 0.09 },
  notes: [],
  ...fields,
});

export const range = (length, valueAt) => Array.from({ length }, (_, index) => valueAt(index));

/** Curves of `points` points, whose scores fall from `high` to `low` in equal ratios. */
export function curves(points, high = 0.9, low = 0.1) {
  const thresholds = range(points, (index) => high * (low / high) ** (index / (points - 1)));
  const fpr = range(points, (index) => (index + 1) / points);
  const tpr = fpr.map(Math.sqrt);
  const rates = thresholds.toReversed();
  return {
    roc: { thresholds: [Infinity, ...thresholds], fpr: [0, ...fpr], tpr: [0, ...tpr] },
    precisionRecall: { thresholds, precision: thresholds, recall: tpr },
    calibration: { predicted: rates, observed: rates, weight: rates.map(() => 1) },
  };
}
