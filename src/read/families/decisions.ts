import { admitLabel } from '../../columns/labels.js';
import type { ClassRow, ClassTable } from '../../metrics/class-table.js';
import { finishDecisions } from '../../metrics/decisions.js';
import type { DecisionMetric, Request } from '../../metrics/metric.js';
import type { Work } from '../../work.js';
import { type Basis, type Estimates, getReplicates, setOutcome } from '../estimates.js';
import { findDecider, isOfPositive, metricDecisionSpecs } from '../specs.js';
import type { Family, ModelView } from '../view.js';

/** Rows that were stored for another metric may have any classes. */
function checkTwoClasses(view: ModelView): void {
  const seen = { binary: [], booleans: false };
  for (const { name } of view.decisions(0).table.classes) admitLabel(name, seen, view.model.settings.positive);
}

/** With more classes, one fold's table takes long enough for a pause. */
const FEW_CLASSES = 256;

type RestsOn = NonNullable<DecisionMetric['restsOn']>;

/** The weight of a class's rows that a metric rests on, and their name. */
const BASES: Record<RestsOn, [weigh: (row: ClassRow) => number, what: string]> = {
  positives: [({ tp, fn }) => tp + fn, 'positive rows'],
  negatives: [({ fp, tn }) => fp + tn, 'negative rows'],
  flagged: [({ tp, fp }) => tp + fp, 'flagged rows'],
  bothClasses: [({ tp, fp, fn, tn }) => Math.min(tp + fn, fp + tn), 'rows of the rarer class'],
};

/** A basis before its folds are weighed. */
interface FoundBasis extends Omit<Basis, 'weights'> {
  weightIn(table: ClassTable): number;
}

/** The rows of the metric's class or, for a mean over classes, of the rarest one. */
function findBasis(
  { metric, options, className }: Request<DecisionMetric>,
  { classes, positive }: ClassTable,
): FoundBasis | undefined {
  const name = className ?? positive?.name;
  if (!metric.restsOn || (name === undefined && options.average !== undefined && options.average !== 'macro'))
    return undefined;
  const [weigh, what] = BASES[metric.restsOn];
  const rarest = classes.reduce((least, row) => (weigh(row) < weigh(least) ? row : least));
  const weightIn = (table: ClassTable): number => {
    const row = table.classes.find((own) => own.name === (name ?? rarest.name));
    return weigh(row ?? { name: '', tp: 0, fp: 0, fn: 0, tn: table.total });
  };
  return { weightIn, what, classes: name === undefined ? classes.length : undefined };
}

type MetricColumns = [Request<DecisionMetric>, Estimates][];

/** All metrics read a fold's table in turn, since with many classes only one such table fits in memory. */
function* leaveOutFolds(view: ModelView, slice: number, columns: MetricColumns): Work {
  const { folds } = view.model;
  const { table: whole, without } = view.decisions(slice);
  const bases = columns.map(([request, estimates]) => {
    const found = findBasis(request, whole);
    if (!found) return undefined;
    const weights = new Array<number>(folds).fill(0);
    estimates.bases.set(slice, { weights, what: found.what, classes: found.classes });
    return { weights, weightIn: found.weightIn, total: found.weightIn(whole) };
  });
  for (const fold of view.heldFolds(slice)) {
    const table = without(fold);
    for (const [index, [request, estimates]] of columns.entries()) {
      getReplicates(estimates, slice, folds)[fold] = finishDecisions(table, request).value;
      const basis = bases[index];
      const weight = basis ? basis.total - basis.weightIn(table) : 0;
      if (basis && weight > 1e-12 * basis.total) basis.weights[fold] = weight;
    }
    if (whole.classes.length > FEW_CLASSES) yield 0;
  }
}

function* readMetrics(view: ModelView, columns: MetricColumns): Work {
  const { model, reading } = view;
  if (findDecider(model) === 'given' && columns.some(([request]) => isOfPositive(request))) checkTwoClasses(view);
  for (const slice of reading.slices) {
    const undecided = view.undecided(slice, false);
    for (const [request, estimates] of columns)
      setOutcome(estimates, slice, undecided ?? finishDecisions(view.decisions(slice).table, request));
    if (reading.intervals && !undecided) yield* leaveOutFolds(view, slice, columns);
    yield 0;
  }
}

export const decisionsFamily: Family<DecisionMetric> = {
  needs: metricDecisionSpecs,

  *tasks({ views }) {
    for (const view of views) {
      const columns = view.columns<DecisionMetric>('decisions');
      if (columns.length > 0) yield { rows: 0, local: () => readMetrics(view, columns) };
    }
  },
};
