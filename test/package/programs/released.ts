// A program written for version 0.1.0, which every later version must compile. Change it only as the changelog says.
import {
  type AucInterval,
  type AucTest,
  bestFBeta,
  type CalibrationCurve,
  type Column,
  type Columns,
  type CompareOptions,
  type Comparison,
  type ConfusionMatrix,
  type Curves,
  calibrationCurve,
  compareFiles,
  compareRocAuc,
  confusionMatrix,
  type ErrorCode,
  type EvaluateOptions,
  Evaluator,
  evaluate,
  evaluateFiles,
  type FileOptions,
  type FunctionOptions,
  f1,
  groupAuc,
  type Key,
  logLoss,
  mae,
  type Note,
  type NumberColumn,
  ndcg,
  type OperatingPoint,
  type PrecisionRecallCurve,
  type Progress,
  precisionRecallCurve,
  RanksumError,
  type Report,
  type RocCurve,
  type RunOptions,
  recallAtFpr,
  rocAuc,
  rocAucInterval,
  rocCurve,
  type SliceReport,
  type Task,
} from 'ranksum';
import { dropout, l1Penalty } from 'ranksum/regularization';

const labels: Column = ['yes', 'no'];
const scores: NumberColumn = [0.9, 0.1];
const positive: Key = 'yes';
const columns: Columns = { labels, scores, by: { country: ['DE', null] } };

// One object of options for every function, whether or not it uses them all.
const shared: FunctionOptions = { positive, weights: [1, 2], groups: ['a', 'a'], threshold: 0.5, k: 3, fpr: 0.1 };
type Metric = (labels: Column, scores: NumberColumn, options?: FunctionOptions) => number;
const table: Record<string, Metric> = { rocAuc, logLoss, f1, groupAuc, ndcg, mae };
export const values: number[] = Object.values(table).map((metric) => metric(labels, scores, shared));
export const inferred: number[] = [rocAuc, logLoss, f1].map((metric) => metric(labels, scores, { positive }));
export const points: OperatingPoint[] = [bestFBeta(labels, scores, shared), recallAtFpr(labels, scores, shared)];
const wider = { positive, name: 'a field of the caller' };
export const widened = (): number => rocAuc(labels, scores, wider);

export const roc: RocCurve = rocCurve(labels, scores, shared);
export const precisionRecall: PrecisionRecallCurve = precisionRecallCurve(labels, scores, { positive, maxPoints: 10 });
export const calibration: CalibrationCurve = calibrationCurve(labels, scores, {
  positive,
  bins: 2,
  binning: 'uniform',
});
export const confusion: ConfusionMatrix = confusionMatrix(labels, labels);
export const interval: AucInterval = rocAucInterval(labels, scores, { positive, level: 0.9 });
export const paired: AucTest = compareRocAuc(labels, scores, scores, { positive });
export const penalty: number = l1Penalty(dropout(Float32Array.of(1), { rate: 0.5, seed: 1 }), { strength: 2 });

const names: string[] = ['rocAuc', 'ks'];
const run: RunOptions = { threads: 1, onProgress: ({ rows, fraction }: Progress) => [rows, fraction ?? 0] };
const options: EvaluateOptions = { ...run, positive, metrics: names, include: ['curves'], slices: [['country']] };
const unannotated = { metrics: ['rocAuc', 'fBeta@2'], positive };

async function* batches(): AsyncGenerator<Columns> {
  yield columns;
}

export async function reports(cutoff: number): Promise<Report[]> {
  const forFiles: FileOptions = { ...options, label: 'clicked', score: ['a', 'b'], by: 'country', format: 'csv' };
  const forBoth: CompareOptions = { ...options, baseline: 'old', candidate: 'new' };
  const comparison: Comparison = await compareFiles(['a.csv'], forBoth);
  const evaluator = new Evaluator(options).update(columns).merge(await Evaluator.load('a.part', run));
  await evaluator.save('b.part');
  return [
    await evaluate(columns, options),
    await evaluate([columns], unannotated),
    await evaluate(batches(), { metrics: [...names, 'default', `recallAtK@${cutoff}`] }),
    await evaluate({ labels, scores }, { metrics: ['ndcg@10', 'recallAtFpr@1e-3'], weights: [1, 1], groups: [1, 1] }),
    await evaluateFiles('a.csv', forFiles),
    comparison.candidate,
    Evaluator.deserialize(evaluator.serialize()).compute(),
  ];
}

export function read({ metrics, slices, notes, curves, task }: Report, name: string) {
  const parts: [number, SliceReport[], Note[], Curves | undefined, Task] = [metrics[name], slices, notes, curves, task];
  return parts;
}

export const pValueOf = ({ rocAucTest, differences }: Comparison): number => rocAucTest?.pValue ?? differences.rocAuc;
export const codeOf = (error: unknown): ErrorCode | undefined =>
  error instanceof RanksumError ? error.code : undefined;

// As a test's stand-in would be written.
export const stub: Report = {
  task: 'binary',
  exact: true,
  rows: 1,
  droppedRows: 0,
  metrics: {},
  notes: [],
  slices: [],
};
export const stubbed: Comparison = {
  baseline: stub,
  candidate: stub,
  differences: {},
  rocAucTest: null,
  slices: [],
  notes: [],
};
export const refusal = new RanksumError('INVALID_SCORE', 'not a number', { row: 1 });

export interface OwnOptions extends EvaluateOptions {
  name: string;
}

export class OwnEvaluator extends Evaluator {
  auc(): number {
    return this.compute().metrics.rocAuc;
  }
}
