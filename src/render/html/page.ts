import { escapeCiCommands } from '../../errors.js';
import type { CheckResult } from '../../results.js';
import { formatBriefly, formatText } from '../format.js';
import { type Grid, type GridOptions, leftOut } from '../grids/grid.js';
import { failedFirst, planGrid, planSummary } from '../grids/plan.js';
import { hasFailedSlice, rankedMetrics } from '../grids/worst-slices.js';
import { SYMBOLS } from '../marks.js';
import { buildOutline, summarize } from '../outline.js';
import { type Evaluation, isComparison, isPlan, type PlanEntry, type Result } from '../result-kinds.js';
import { describeVerdict, passMark } from '../verdict.js';
import { figureCard, swatch } from './figure.js';
import { coloredModels, modelFigures } from './figures.js';
import { gridCard } from './grid-card.js';
import { badge, escapeHtml, row } from './markup.js';
import { STYLE } from './style.js';
import { tilesCard } from './tiles.js';
import { trendFigures } from './trend-figure.js';

// These keep an evaluation under 1 MB, and a plan's page under PLAN_BYTES and one evaluation more.
const OPTIONS: GridOptions = { digits: formatBriefly, slices: 300, rows: 100, worstSlices: 20, looks: true };
const GRID_BYTES = 25_000;
const SLICES_BYTES = 200_000;
const PLAN_BYTES = 3_000_000;

const TITLE_LENGTH = 160;
/** A longer table of all slices starts folded, since the worst of them are already shown. */
const OPEN_LINES = 12;

const cards = (grids: Grid[], maxBytes = GRID_BYTES) => grids.map((grid) => gridCard(grid, maxBytes));
const forests = (grids: Grid[]) => cards(grids).map((forest) => row('tables', [forest]));

function verdictBanner(result: Result): string {
  const verdict = describeVerdict(result);
  if (!verdict) return '';
  const mark = verdict.passed === undefined ? undefined : passMark(verdict.passed);
  const reasons = verdict.reasons.map((reason) => `<li>${escapeHtml(reason)}</li>`).join('');
  return `<div class="verdict ${mark?.toLowerCase() ?? 'ungated'}">
<h2>${mark ? `${SYMBOLS[mark]} ` : ''}${escapeHtml(verdict.headline)}</h2>${reasons && `<ul>${reasons}</ul>`}</div>\n`;
}

function modelsLine(evaluation: Evaluation): string {
  if (!isComparison(evaluation)) return '';
  const [baseline, candidate] = coloredModels(evaluation).map((model) => `<b>${swatch(model)}</b>`);
  return `<div class="models">${candidate} against ${baseline}</div>`;
}

function evaluationBody(evaluation: Evaluation): string {
  const { gates, metrics, worstSlices, test, tables, notes, slices } = buildOutline(evaluation, OPTIONS);
  const hasIntervals = evaluation.intervals !== undefined;
  const allSlices = slices.map((grid) => {
    const open = grid.rows.length <= OPEN_LINES ? ' open' : '';
    return `<details class="slices"${open}><summary>Every metric by slice</summary>${gridCard(grid, SLICES_BYTES)}</details>\n`;
  });
  return [
    row('tables', [verdictBanner(evaluation), ...cards(gates)]),
    row(
      'tables',
      isComparison(evaluation) ? cards([...metrics, ...(hasIntervals ? [] : test)]) : metrics.map(tilesCard),
    ),
    ...forests(worstSlices.filter(hasFailedSlice)),
    row('trends', trendFigures(evaluation, rankedMetrics(evaluation)).map(figureCard)),
    ...forests(worstSlices.filter((grid) => !hasFailedSlice(grid))),
    row('tables', cards(notes)),
    row('figures', modelFigures(evaluation).map(figureCard)),
    row('tables', cards([...tables, ...(hasIntervals ? test : [])])),
    ...allSlices,
  ].join('');
}

function entrySection({ target, model, evaluation }: PlanEntry, isOpen: boolean): string {
  const { passed } = evaluation;
  const name = escapeHtml(`${formatText(target)} / ${formatText(model)}`);
  return `<details class="entry"${isOpen ? ' open' : ''}>
<summary><b>${name}</b> ${passed === undefined ? '' : badge(passMark(passed))} <span>${escapeHtml(summarize(evaluation))}</span></summary>
${evaluationBody(evaluation)}</details>\n`;
}

function planBody(plan: CheckResult): string {
  const entries = failedFirst(plan);
  const sections: string[] = [];
  let bytes = 0;
  for (const entry of entries) {
    if (bytes > PLAN_BYTES) break;
    const section = entrySection(entry, entries.length === 1 || entry.evaluation.passed === false);
    bytes += Buffer.byteLength(section);
    sections.push(section);
  }
  const omitted = leftOut(sections.length, entries.length, 'models in detail').map((line) => `<p>${line}</p>`);
  return [
    row('tables', [verdictBanner(plan)]),
    row('tables', cards([planGrid(plan, OPTIONS)], SLICES_BYTES)),
    ...sections,
    ...omitted,
  ].join('');
}

/** One page that needs no script and no other file. */
export function toHtml(result: Result, title: string): string {
  const heading = escapeHtml(formatText(title, TITLE_LENGTH));
  const [summary, models, body] = isPlan(result)
    ? [planSummary(result), '', planBody(result)]
    : [summarize(result), modelsLine(result), evaluationBody(result)];
  return escapeCiCommands(`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${result.passed === false ? 'FAILED · ' : ''}${heading} · ranksum</title>
<style>${STYLE}</style>
</head>
<body>
<header><h1>${heading}</h1>${models}<p>${escapeHtml(summary)}</p></header>
${body}</body>
</html>
`);
}
