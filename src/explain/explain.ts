// Finds the segments where a metric went wrong. docs/explain.md describes the method.
import { type Spelling, spell } from '../errors.js';
import type { AllOptions } from '../options/types.js';
import { Storage } from '../partial/storage.js';
import type { Comparison, ExplainedSegment, Explanation, Report } from '../results.js';
import type { Evaluation } from '../run/evaluation.js';
import type { Supervisor } from '../run/supervisor.js';
import type { Work } from '../work.js';
import type { Segment } from './blocks.js';
import { confirmSegments } from './confirm.js';
import { describeClause } from './describe.js';
import { measureLosses } from './losses.js';
import { type Contrast, measure, readComparison } from './measure.js';
import { balance, describeMix, findShifts } from './mix.js';
import { resolveSearch, type SearchLimits } from './options.js';
import { total } from './ranges.js';
import { Search } from './search.js';
import { type Subject, takeSubject } from './subject.js';

type Findings = Pick<Explanation, 'searched' | 'segments' | 'mix'>;

function* describeSegment(subject: Subject, segment: Segment, tested: Contrast): Work<ExplainedSegment> {
  const { rows, baseline, candidate, difference } = yield* measure(subject, { within: segment });
  const rest = subject.isComparison ? yield* measure(subject, { outside: [segment] }) : undefined;
  const clauses = segment.map((clause) => describeClause(subject.dimensions[clause.column], clause));
  return {
    by: Object.fromEntries(segment.map(({ column }, at) => [subject.dimensions[column].name, clauses[at].value])),
    where: clauses.flatMap(({ where }) => where),
    rows,
    baseline,
    candidate,
    difference,
    // The interval is the test half's. Stretching it to hold the value of all rows only adds to its coverage.
    low: Math.min(tested.low, difference),
    high: Math.max(tested.high, difference),
    ...(rest && { differenceWithout: rest.difference }),
  };
}

function* investigate(subject: Subject, overall: Report | Comparison, { depth, top }: SearchLimits): Work<Findings> {
  const { label, options } = subject.request;
  const compared = 'differences' in overall ? readComparison(overall, label) : undefined;
  const value = compared ? compared.difference : (overall as Report).metrics[label];
  if (!Number.isFinite(value)) return { searched: 0, segments: [], mix: [] };

  const shifts = yield* findShifts(subject, {});
  const losses = yield* measureLosses(subject, yield* balance(subject, {}, shifts));
  const search = new Search(subject, losses, depth);
  const found: ExplainedSegment[] = [];
  for (const [segment, tested] of yield* confirmSegments(subject, search, top))
    found.push(yield* describeSegment(subject, segment, tested));
  const explains = ({ rows, difference, differenceWithout }: ExplainedSegment): number =>
    differenceWithout === undefined
      ? Math.sqrt(rows) * Math.abs(difference)
      : Math.sign(difference) * (value - differenceWithout) || 0;
  const segments = found.filter(({ rows }) => rows >= options.minRows).sort((a, b) => explains(b) - explains(a));
  const mix = compared ? yield* describeMix(subject, shifts, compared) : [];
  return { searched: search.searched, segments: segments.slice(0, top), mix };
}

function summarizeComparison(overall: Comparison, metric: string): Partial<Explanation> {
  const { margins: _margins, ...values } = readComparison(overall, metric);
  const names = { baseline: overall.baseline.model as string, candidate: overall.candidate.model as string };
  return { names, ...(overall.twoSides && { twoSides: true }), ...values };
}

/** What an explanation says of all rows. */
function summarize(overall: Report | Comparison, metric: string): Omit<Explanation, keyof Findings> {
  const isComparison = 'differences' in overall;
  const reports = isComparison ? [overall.baseline, overall.candidate] : [overall];
  const [first] = reports;
  // Two models share their rows.
  const sides = isComparison && overall.twoSides ? reports : [first];
  // Each side counts the other's rows among those that it filtered out.
  const otherRows = total(sides.slice(1).map(({ rows, droppedRows }) => rows + droppedRows));
  return {
    metric,
    ...(isComparison ? summarizeComparison(overall, metric) : { value: overall.metrics[metric] }),
    rows: total(sides.map(({ rows }) => rows)),
    droppedRows: total(sides.map(({ droppedRows }) => droppedRows)),
    ...(first.filteredRows !== undefined && { filteredRows: first.filteredRows - otherRows }),
    level: first.intervalMethod?.level as number,
    notes: [...new Map(reports.flatMap(({ notes }) => notes).map((note) => [note.message, note])).values()],
  };
}

/** Gives the job that reads the rows, and the function that then explains them. That uses up the evaluation. */
export function prepareExplanation(options: AllOptions, readsFiles: boolean, spelling?: Spelling) {
  const [job, limits] = resolveSearch(options, readsFiles);
  async function finish(evaluation: Evaluation, supervisor: Supervisor): Promise<Explanation> {
    const overall = (await supervisor.result(spelling)) as Report | Comparison;
    const storage = new Storage(evaluation.run, evaluation.platform.room());
    try {
      const subject = await supervisor.pacer.run(takeSubject(evaluation, limits.search, storage));
      const findings = await supervisor.pacer.run(investigate(subject, overall, limits));
      const { notes, ...summary } = summarize(overall, subject.request.label);
      const added = subject.notes.map((note) => ({ ...note, message: spell(note.message, spelling) }));
      return { ...summary, ...findings, notes: [...notes, ...added] };
    } finally {
      storage.dispose();
    }
  }
  return { job, finish };
}
