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

export const around = (value, margin) => ({ low: value - margin, high: value + margin, standardError: margin / 2 });

/** Gives each value of a report, a comparison or their slices an interval of this half-width. */
export function withIntervals(result, margin) {
  const values = Object.entries(result.differences ?? result.metrics);
  return {
    ...result,
    intervals: Object.fromEntries(values.map(([name, value]) => [name, around(value, margin)])),
    ...(result.slices && { slices: result.slices.map((each) => withIntervals(each, 4 * margin)) }),
    ...(result.task && { intervalMethod: { level: 0.95, folds: 64, unit: 'user' } }),
  };
}

export const gated = (result, ...gates) => ({ ...result, passed: gates.every(({ passed }) => passed), gates });

/** A model whose AUC is `overall`, and as given in each slice of the column. */
export function sliced(model, overall, column, values) {
  const slices = Object.entries(values).map(([key, rocAuc]) =>
    slice({ [column]: key }, { rows: 1000, metrics: { rocAuc } }),
  );
  return withIntervals(report({ model, metrics: { rocAuc: overall }, slices }), 0.01);
}

/** A candidate that is better on all rows, and fails a gate in one country. */
export function decision() {
  const live = sliced('live', 0.75, 'country', { BR: 0.7, DE: 0.75, JP: 0.8 });
  const wide = sliced('wide', 0.76, 'country', { BR: 0.73, DE: 0.751, JP: 0.76 });
  const failures = [{ by: { country: 'JP' }, value: -0.0301 }];
  return gated(
    withIntervals(comparison(live, wide, { rocAucTest: null }), 0.002),
    { gate: 'rocAuc.low>0', passed: true, value: 0.008 },
    { gate: 'rocAuc.high>=0', passed: false, value: -0.0301, failures, judged: 3, notJudged: 0 },
  );
}

export const plan = (targets) => ({
  passed: Object.values(targets).every((models) => Object.values(models).every(({ passed }) => passed !== false)),
  targets,
});

export const TABLES = {
  classes: [{ class: 'cat', support: 1200, precision: 0.5, recall: 0.25, f1: 1 / 3, rocAuc: 0.875 }],
  thresholdTable: [{ threshold: 0.123456789, tp: 1, fp: 3, fn: 1, tn: 5, precision: 0.25, recall: 0.5, fpr: 0.375 }],
  gains: [{ share: 0.1, gain: 0.35, lift: 3.5 }],
  calibration: [
    { low: 0, high: 0.5, weight: 10, positives: 2, predicted: 0.25, observed: 0.2, pcoc: 1.25 },
    { low: 0.5, high: 1, weight: 0, positives: 0, predicted: NaN, observed: NaN, pcoc: NaN },
  ],
};

/** A plan with this text in every place where a user's text can stand. */
export function planWithText(text) {
  const notes = [{ code: 'X', message: text }];
  const model = (name) => ({
    ...sliced(name, 0.7, text, { [text]: 0.7 }),
    notes,
    columns: { label: text },
    intervalMethod: { level: 0.95, folds: 64, unit: text },
    classes: [{ ...TABLES.classes[0], class: text }],
    confusion: { classes: [text], counts: [[1]] },
    curves: { byClass: [text, 'b'].map((each) => ({ class: each, ...curves(5) })) },
  });
  const failures = [{ by: { [text]: text }, value: -1 }];
  const compared = withIntervals(comparison(model(`${text}2`), model(text), { notes }), 0.01);
  return plan({
    [text]: { [text]: gated(compared, { gate: 'rocAuc>0', passed: false, value: -1, failures, judged: 1 }) },
  });
}

/** Far more of everything than an output can show. */
export function hugeComparison() {
  const long = (index) => `${index}${'"'.repeat(1000)}`;
  const classes = range(300, long);
  const metrics = Object.fromEntries(range(100, (index) => [`ndcg@${index + 1}`, 1e11 + 0.5]));
  const some = Object.fromEntries(Object.entries(metrics).slice(0, 4));
  const day = (index) => new Date(index * 86_400_000).toISOString();
  const slices = range(2000, (index) => ({ by: index < 500 ? { day: day(index) } : { key: long(index) } }));
  const tables = Object.entries(TABLES).map(([name, [row]]) => [name, range(1000, () => row)]);
  const huge = report({
    ...Object.fromEntries(tables),
    metrics,
    notes: classes.map((message) => ({ code: 'X', message })),
    confusion: { classes, counts: range(300, () => range(300, () => 1e15)) },
    curves: { byClass: classes.map((name, index) => ({ class: name, ...curves(index < 10 ? 5999 : 2) })) },
    slices: slices.map(({ by }) => slice(by, { metrics: some, calibration: TABLES.calibration })),
  });
  const failures = slices.slice(-5).map(({ by }) => ({ by, value: -1 }));
  const gates = range(300, (index) => ({
    gate: `ndcg@${1 + (index % 4)}>${index}`,
    passed: false,
    value: -1,
    failures,
  }));
  return gated(withIntervals(comparison(huge, huge), 0.001), ...gates);
}
