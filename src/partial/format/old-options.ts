// What the options in a partial of format 1 or 2 meant when it was written. These lists are frozen: they describe
// files that exist, and must not follow the registry or the planner.
import type { TargetSchema } from '../../columns/schema.js';
import { hasTwoClasses, type Settings } from '../../options/settings.js';
import type { Task } from '../../results.js';
import type { StateSpec } from '../../state/kinds.js';
import type { Kept } from '../recipe.js';

const DECIDED = ['accuracy', 'precision', 'recall', 'f1'];

export const OLD_DEFAULT_METRICS: Record<Task, readonly string[]> = {
  binary: ['rocAuc', 'averagePrecision', 'logLoss', 'normalizedEntropy', 'pcoc', ...DECIDED, 'groupAuc'],
  multiclass: ['accuracy', 'balancedAccuracy', 'precision', 'recall', 'f1', 'logLoss'],
  multilabel: ['rocAuc', 'averagePrecision', 'logLoss', 'accuracy', 'hammingLoss', 'precision', 'recall', 'f1'],
  regression: ['mae', 'rmse', 'mape', 'rmsle', 'r2'],
  ranking: ['ndcg@10', 'meanAveragePrecision', 'mrr', 'groupRecall@10'],
};

const OF_GRADES = ['groupPrecision', 'groupRecall', 'ndcg', 'meanAveragePrecision', 'mrr', 'hitRate'];
const OF_DECISIONS = [...DECIDED, 'balancedAccuracy', 'falsePositiveRate', 'fBeta', 'mcc'];
const OF_OPERATING_POINTS = ['recallAtFpr', 'recallAtPrecision', 'bestFBeta', 'precisionAtK', 'recallAtK'];
const OF_ORDER = ['rocAuc', 'averagePrecision', 'ks', 'expectedCalibrationError', ...OF_OPERATING_POINTS];
const LOSS = ['clipped', 'logLoss', 'unnormalized'];
/** The sums that version 1 kept for each metric. It stored none that was 0, so a file does not show them all. */
const TERMS = new Map(
  Object.entries({
    logLoss: LOSS,
    crossEntropy: LOSS,
    normalizedEntropy: [...LOSS, 'negative', 'positive'],
    brierScore: ['brier'],
    pcoc: ['positive', 'probability'],
    mae: ['absolute'],
    mape: ['relative', 'relativeWeight', 'zeroTargets'],
    mse: ['squared'],
    rmse: ['squared'],
    rmsle: ['logSquared'],
    r2: ['squared'],
  }),
);

/** The metrics that were asked for or gated, without their parameters. */
function metricNames({ task, metrics, require = [], requireEach = [] }: Settings): string[] {
  const asked = metrics.flatMap((name) => (name === 'default' ? OLD_DEFAULT_METRICS[task] : name));
  return [...asked, ...require, ...requireEach].map((text) => /^\s*(?:\w+\.(?!low|high))?(\w*)/.exec(text)?.[1] ?? '');
}

function labelMeaning(settings: Settings, schema: TargetSchema): Kept['meaning'] {
  const names = metricNames(settings);
  if (settings.task === 'regression') return 'value';
  if (settings.task === 'multilabel') return settings.softLabels ? 'soft' : 'multilabel';
  if (settings.task === 'multiclass') return schema.labelMatrix ? 'soft' : 'class';
  if (settings.positive !== undefined) return 'class';
  if (settings.softLabels) return 'soft';
  if (names.some((name) => OF_GRADES.includes(name)) || settings.relevantFrom !== undefined) return 'grade';
  if (names.includes('crossEntropy') && settings.evalSampleRate === undefined) return 'soft';
  return settings.task === 'ranking' ? 'grade' : 'class';
}

/** What format 3 stores beside the states' specs. `folds` is that of the sums. */
export function oldRules(settings: Settings, schema: TargetSchema, folds: unknown): object {
  const crosses = settings.slices ?? schema.by.map((name) => [name]);
  return { meaning: labelMeaning(settings, schema), crosses, folds, seed: settings.seed };
}

/** The specs of the states that version 1 kept. */
export function statesOfVersion1(settings: Settings, schema: TargetSchema): StateSpec[] {
  const { task, include = [], mode, threshold, logits, trainSampleRate } = settings;
  const [[hasScores], [hasPredicted]] = [schema.scores, schema.predicted];
  const names = metricNames(settings);
  const asksFor = (...some: string[]): boolean => names.some((name) => some.includes(name));
  const meaning = labelMeaning(settings, schema);
  const regression = meaning === 'value';
  const hasOnlyGrades = meaning === 'grade' && names.every((name) => OF_GRADES.includes(name));
  const confusion = include.includes('confusion') && !regression && !hasOnlyGrades;
  const hasCurves = include.includes('curves') && !hasOnlyGrades;
  const decides = confusion || asksFor(...OF_DECISIONS);
  const atThreshold = decides && hasTwoClasses(settings) && hasScores && (!hasPredicted || threshold !== undefined);
  const terms = hasScores ? names.flatMap((name) => TERMS.get(name) ?? []) : [];
  const [width, weighted] = [settings.classes?.length ?? 1, schema.weights || settings.evalSampleRate !== undefined];

  const states: StateSpec[] = [
    {
      kind: 'sums',
      model: 0,
      terms: [...new Set(['weight', ...terms, ...(atThreshold ? ['tp', 'fp', 'fn', 'tn'] : [])])].sort(),
      folds: 1,
      width,
      weighted,
      regression,
      readsTargets: regression || meaning === 'soft',
      logits: regression ? undefined : logits,
      trainSampleRate,
      threshold: atThreshold ? (threshold ?? 0.5) : undefined,
    },
  ];
  if (asksFor('r2')) states.push({ kind: 'moments', folds: 1 });
  if (decides && !atThreshold) states.push({ kind: 'classCounts', model: 0, folds: 1, confusion });
  if (hasScores && (hasCurves || asksFor(...OF_ORDER))) {
    const scored = { model: 0, of: 'scores', classes: width, folds: 1, weighted } as const;
    if (task === 'regression') states.push({ kind: 'sketch', ...scored, of: 'residuals', bins: 8192 });
    else if (mode === 'sketch') states.push({ kind: 'sketch', ...scored, bins: settings.sketchBins });
    else states.push({ kind: 'histogram', ...scored });
  }
  if (hasScores && schema.groups && mode === 'exact' && asksFor('groupAuc', ...OF_GRADES))
    states.push({ kind: 'keyedRows', models: 1, weighted, items: false, folds: 1 });
  return states;
}
