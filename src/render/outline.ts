// What a result says, apart from how it looks. A new kind of result needs an outline here, and its lines in csv.ts.
import type { Report } from '../results.js';
import { describeAnswer, explanationGrids, summarizeSearch } from './explanation.js';
import { counted, describeRows, formatText, present } from './format.js';
import { type Grid, type GridOptions, listGrid } from './grids/grid.js';
import { includedGrids } from './grids/included.js';
import { aucTestGrid, gatesGrid, metricsGrid, planGrid } from './grids/metrics.js';
import { rankedMetrics, slicesGrid, worstSlicesGrid } from './grids/slices.js';
import { describeNotes, listNotes } from './notes.js';
import { listScorecards, type Result, ROLES, type Scorecard, titleFor } from './scorecard.js';
import { describeVerdict, type VerdictSummary } from './verdict.js';

/**
 * - main: the answer, which is never folded away: the metrics, or a plan's models.
 * - rankings: the worst slices of each metric. slices: every metric of every slice.
 * - tables: those that `include` and `thresholds` ask for.
 */
export const PARTS = ['gates', 'main', 'rankings', 'tables', 'notes', 'slices'] as const;
type Parts = Record<(typeof PARTS)[number], Grid[]>;

/** The terminal, Markdown and the page each lay out these parts in their own way. No grid is empty. */
export interface Outline extends Parts {
  verdict?: VerdictSummary;
  /** One line on what was evaluated. */
  summary: string;
  /** Absent for a plan and for an explanation. */
  card?: Scorecard;
  /** A plan's models, those that failed first. Each has an outline of its own. */
  entries: Scorecard[];
}

const CONDITIONS_LENGTH = 200;

function complete(outline: Partial<Outline> & { summary: string }): Outline {
  const parts = PARTS.map((part) => [part, outline[part]?.filter(({ rows }) => rows.length > 0) ?? []]);
  return { entries: [], ...outline, ...Object.fromEntries(parts) };
}

function describeSide({ report }: { report: Report }, side: number): string {
  return `the ${ROLES[side]} is ${formatText(report.model ?? '', CONDITIONS_LENGTH)} (${describeRows(report)})`;
}

function summarize({ comparison, tested, models }: Scorecard): string {
  const { task, filteredRows, exact, columns } = tested;
  const other = comparison?.twoSides && comparison.baseline;
  // Each side counts the other's rows among those that were filtered out.
  const filtered = other ? (filteredRows ?? 0) - other.rows - other.droppedRows || undefined : filteredRows;
  const facts = present(
    `${formatText(task)} task`,
    columns?.label !== undefined && columns.label !== 'label' && `label ${formatText(columns.label)}`,
    !other && describeRows(tested),
    filtered !== undefined && filtered >= 0 && `${counted(filtered, 'row')} filtered out`,
    exact ? 'exact' : 'sketch',
  );
  const [first, second] = other ? ROLES : models.map(({ name }) => name);
  const subject = second ? `a difference is ${second} - ${first}` : first && `model ${first}`;
  return present(facts.join(', '), other && models.map(describeSide).join(', and '), subject).join('; ');
}

export function outlineScorecard(card: Scorecard, options: GridOptions): Outline {
  const byModel = card.models.map(({ name, report }) =>
    includedGrids(report, options).map((grid) => titleFor(card, name, grid)),
  );
  return complete({
    card,
    verdict: describeVerdict([{ ...card, entry: undefined }]),
    summary: summarize(card),
    gates: [gatesGrid(card)],
    main: [metricsGrid(card, options), ...aucTestGrid(card, options)],
    rankings:
      options.worstSlices > 0 ? rankedMetrics(card).map((metric) => worstSlicesGrid(card, metric, options)) : [],
    // Two models' tables of one kind stand next to each other.
    tables: byModel[0].flatMap((_, kind) => byModel.map((grids) => grids[kind])),
    notes: [listGrid('Notes', 'words', listNotes(card))],
    slices: options.slices > 0 ? [slicesGrid(card, options)] : [],
  });
}

export function buildOutline(result: Result, options: GridOptions): Outline {
  if ('segments' in result) {
    const notes = [listGrid('Notes', 'words', describeNotes(result))];
    const summary = summarizeSearch(result);
    return complete({ verdict: describeAnswer(result), summary, main: explanationGrids(result), notes });
  }
  const cards = listScorecards(result);
  if (!('targets' in result)) return outlineScorecard(cards[0], options);
  const hasFailed = ({ evaluation }: Scorecard) => Number(evaluation.passed === false);
  const entries = cards.toSorted((a, b) => hasFailed(b) - hasFailed(a));
  return complete({
    verdict: describeVerdict(cards),
    summary: `${counted(Object.keys(result.targets).length, 'target')}, ${counted(cards.length, 'model')} checked`,
    // Where only some of the models fit, those that failed must be among them.
    main: [planGrid(cards.length > options.rows ? entries : cards, options)],
    entries,
  });
}
