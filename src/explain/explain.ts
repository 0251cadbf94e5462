// Finds the segments where a metric went wrong. docs/explain.md describes the method.

import { findCut } from '../columns/cut.js';
import { option, quote, type Spelling, spell } from '../errors.js';
import { releaseCubes } from '../kernel/segments.js';
import { Storage } from '../partial/storage.js';
import type { Plan } from '../plan/plan.js';
import type { Workers } from '../read/platform.js';
import type { Comparison, ExplainedSegment, Explanation, MixChange, Report } from '../results.js';
import type { Evaluation } from '../run/evaluation.js';
import type { Supervisor } from '../run/supervisor.js';
import type { SearchRows } from '../state/search-rows.js';
import type { Work } from '../work.js';
import type { Keep, Segment } from './blocks.js';
import { type Context, findSegments } from './confirm.js';
import { describeClause } from './describe.js';
import { type Dimension, encodeRows } from './dimensions.js';
import { measureLosses } from './losses.js';
import { type Measured, prepareMeasure, readComparison } from './measure.js';
import { isComparable, Mix, type Shift } from './mix.js';
import type { SearchLimits } from './options.js';

/** A column is named in `mix` from this z-score of its change on, which noise passes about once in a thousand times. */
const MIX_Z = 7;
const SHOWN_SHARES = 5;

function* describeSegment(context: Context, segment: Segment, tested: Measured): Work<ExplainedSegment> {
  const { dimensions, measure, isComparison } = context;
  const others = { outside: [segment] };
  const { rows, baseline, candidate, difference } = yield* measure(
    { within: segment },
    isComparison ? undefined : others,
  );
  const clauses = segment.map((clause) => {
    const dimension = dimensions[clause.column];
    return { name: dimension.name, ...describeClause(dimension, clause) };
  });
  return {
    by: Object.fromEntries(clauses.map(({ name, value }) => [name, value])),
    where: clauses.flatMap(({ where }) => where),
    rows: isComparison ? rows.reduce((sum, own) => sum + own) : rows[1],
    baseline,
    candidate,
    difference,
    // The interval is the test half's. Stretching it to hold the value of all rows only adds to its coverage.
    low: Math.min(tested.low, difference),
    high: Math.max(tested.high, difference),
    ...(isComparison && { differenceWithout: (yield* measure(others)).difference }),
  };
}

function describeShares({ column, shares }: Shift, dimension: Dimension): MixChange['shares'] {
  const { recoding, fine } = dimension;
  const groups = new Map<number, number[]>();
  for (const code of shares[0].keys()) {
    const group = code < fine.ordered ? (recoding?.[code] ?? code) : code;
    groups.set(group, [...(groups.get(group) ?? []), code]);
  }
  const described = [...groups.values()].map((codes) => {
    const [baseline, candidate] = shares.map((own) => codes.reduce((sum, code) => sum + own[code], 0));
    const clause = { column, first: codes[0], last: codes[codes.length - 1] };
    return { value: describeClause(dimension, clause).value, baseline, candidate };
  });
  const change = ({ baseline, candidate }: MixChange['shares'][number]): number => Math.abs(candidate - baseline);
  return described.sort((a, b) => change(b) - change(a)).slice(0, SHOWN_SHARES);
}

/** The columns whose changed shares move the metric, the one that moves it most first. */
function* explainMix(context: Context, shifts: readonly Shift[], overall: Measured): Work<MixChange[]> {
  const { dimensions, measure, notes } = context;
  const changes: MixChange[] = [];
  const moved = ({ differenceAtBaselineMix }: MixChange): number =>
    Math.abs(differenceAtBaselineMix - overall.difference);
  for (const shift of shifts.filter(({ z }) => z > MIX_Z)) {
    const column = dimensions[shift.column].name;
    if (!isComparable(shift)) {
      const message = `the two sides have almost no value of ${quote(column)} in common, so it shows no segment: leave it out of ${option('search')}`;
      notes.push({ code: 'NO_OVERLAP', message });
      continue;
    }
    const { difference } = yield* measure({ reweightings: [(context.mix as Mix).toBaseline(shift)] });
    const change = {
      column,
      differenceAtBaselineMix: difference,
      shares: describeShares(shift, dimensions[shift.column]),
    };
    // Weights that have nothing to do with the metric still move it, by its own error times their standard deviation.
    const [baseline, candidate] = shift.shares;
    const variance = candidate.reduce((sum, share, code) => sum + (share && (baseline[code] - share) ** 2 / share), 0);
    if (moved(change) > overall.margins[1] * Math.max(0.25, 1.5 * Math.sqrt(variance))) changes.push(change);
  }
  return changes.sort((a, b) => moved(b) - moved(a));
}

function summarize(overall: Report | Comparison, metric: string): Omit<Explanation, 'searched' | 'segments' | 'mix'> {
  const isComparison = 'differences' in overall;
  const reports = isComparison ? [overall.baseline, overall.candidate] : [overall];
  const {
    rows: counts,
    margins: _margins,
    ...values
  } = isComparison
    ? readComparison(overall, metric)
    : { rows: [overall.rows], margins: [], value: overall.metrics[metric] };
  const rows = counts.reduce((sum, own) => sum + own);
  const [{ filteredRows, droppedRows, rows: own }] = reports;
  const dropped = reports.slice(0, counts.length).reduce((sum, report) => sum + report.droppedRows, 0);
  const notes = new Map(reports.flatMap((report) => report.notes).map((note) => [note.message, note]));
  return {
    metric,
    ...(isComparison && {
      names: { baseline: overall.baseline.model as string, candidate: overall.candidate.model as string },
    }),
    ...(counts.length > 1 && { twoSides: true }),
    ...values,
    rows,
    droppedRows: dropped,
    // Each side counts the other's rows among those that it filtered out.
    ...(filteredRows !== undefined && { filteredRows: filteredRows + droppedRows + own - rows - dropped }),
    level: reports[0].intervalMethod?.level as number,
    notes: [...notes.values()],
  };
}

function keepWithin(storage: Storage, bytes: number): Keep {
  let left = bytes;
  return (values) => {
    left -= values.byteLength;
    return left >= 0 ? values : storage.spill(values);
  };
}

/** `overall` is the evaluation's own result. Its rows are taken over, so it is of no more use afterwards. */
function* explainResult(
  evaluation: Evaluation,
  overall: Report | Comparison,
  { search, depth, top }: SearchLimits,
  spelling?: Spelling,
): Work<Explanation> {
  const { run, platform } = evaluation;
  const [{ models, recipe }] = (evaluation.plan as Plan).targets;
  const [request] = models[0].requests;
  const { minRows, cut } = request.options;
  const summary = summarize(overall, request.label);
  const index = recipe.states.findIndex(({ kind }) => kind === 'searchRows');
  const sides = evaluation.tallies.map(({ states }) => states[index] as SearchRows);
  const workers: Workers | undefined = evaluation.storage.isCrowded ? undefined : platform.workers(run);
  const storage = new Storage(run, platform.room());
  try {
    // The rows have at most a quarter of the limit. What is made of them gets as much, and each measurement the rest.
    const keep = keepWithin(storage, storage.limit / 4);
    const columns = search.map((name) => ({ name, minRows, cut: findCut(cut, name) }));
    const measure = prepareMeasure(evaluation, storage.limit / 2, workers);
    storage.share(evaluation.storage);
    evaluation.dispose();
    const { blocks, dimensions } = yield* encodeRows(sides, columns, keep);
    if (!Number.isFinite(summary.difference ?? summary.value))
      return { ...summary, searched: 0, segments: [], mix: [] };

    const mix = sides.length > 1 ? new Mix(blocks, dimensions) : undefined;
    const isComparison = 'differences' in overall;
    const context: Context = {
      request,
      dimensions,
      measure: measure.bind(undefined, blocks),
      mix,
      isComparison,
      notes: [],
    };
    const shifts = mix ? yield* mix.shifts({}) : [];
    const reweightings = mix && (yield* mix.balance({}, shifts));
    const subject = { request, recipe, models: models.length, sides: sides.length };
    const losses = yield* measureLosses(subject, blocks, { reweightings }, keep);
    const [confirmed, searched] = yield* findSegments(context, { dimensions, losses, depth, minRows, workers }, top);
    const segments: ExplainedSegment[] = [];
    for (const [segment, tested] of confirmed) segments.push(yield* describeSegment(context, segment, tested));
    const { difference = NaN } = summary;
    const size = (own: ExplainedSegment): number =>
      own.differenceWithout === undefined
        ? Math.sqrt(own.rows) * Math.abs(own.difference)
        : Math.sign(own.difference) * (difference - own.differenceWithout) || 0;
    const changes =
      isComparison && mix ? yield* explainMix(context, shifts, readComparison(overall, request.label)) : [];
    const { notes, ...rest } = summary;
    return {
      ...rest,
      searched,
      segments: segments
        .filter(({ rows }) => rows >= minRows)
        .sort((a, b) => size(b) - size(a))
        .slice(0, top),
      mix: changes,
      notes: [...notes, ...context.notes.map((note) => ({ ...note, message: spell(note.message, spelling) }))],
    };
  } finally {
    storage.dispose();
    releaseCubes();
  }
}

/** The explanation of an evaluation that was made from `resolveSearch`, once all its rows are in. */
export async function explainRows(
  evaluation: Evaluation,
  supervisor: Supervisor,
  limits: SearchLimits,
  spelling?: Spelling,
): Promise<Explanation> {
  const overall = (await supervisor.result(spelling)) as Report | Comparison;
  return supervisor.pacer.run(explainResult(evaluation, overall, limits, spelling));
}
