import { escapeCiCommands } from '../../errors.js';
import { SYMBOLS } from '../estimates.js';
import { formatBriefly, formatText } from '../format.js';
import { type Grid, type GridOptions, leftOut, writeWithin } from '../grids/grid.js';
import { hasFailedSlice, rankedMetrics } from '../grids/worst-slices.js';
import { buildOutline, type Outline } from '../outline.js';
import { isComparison, isEvaluation, isReport, type PlanEntry, type Result } from '../result-kinds.js';
import { passMark, type VerdictSummary } from '../verdict.js';
import { figureCard, swatch } from './figure.js';
import { coloredModels, modelFigures } from './figures.js';
import { gridCard } from './grid-card.js';
import { badge, escapeHtml, row } from './markup.js';
import { STYLE } from './style.js';
import { tilesCard } from './tiles.js';
import { trendFigures } from './trend-figure.js';

// These limits keep one model's page under 1 MB, and a plan's under 4 MB.
const OPTIONS: GridOptions = { digits: formatBriefly, slices: 300, rows: 100, worstSlices: 20, looks: true };
const GRID_BYTES = 25_000;
const LONG_GRID_BYTES = 200_000;
const PLAN_BYTES = 3_700_000;

const TITLE_LENGTH = 160;
/** A longer table of all slices starts folded, since the worst of them are already shown. */
const OPEN_LINES = 12;

const cards = (grids: Grid[], maxBytes = GRID_BYTES) => grids.map((grid) => gridCard(grid, maxBytes));
const forests = (grids: Grid[]) => cards(grids).map((forest) => row('tables', [forest]));

function verdictBanner(verdict: VerdictSummary | undefined): string {
  if (!verdict) return '';
  const mark = verdict.passed === undefined ? undefined : passMark(verdict.passed);
  const reasons = verdict.reasons.map((reason) => `<li>${escapeHtml(reason)}</li>`).join('');
  return `<div class="verdict ${mark?.toLowerCase() ?? 'ungated'}">
<h2>${mark ? `${SYMBOLS[mark]} ` : ''}${escapeHtml(verdict.headline)}</h2>${reasons && `<ul>${reasons}</ul>`}</div>\n`;
}

function modelsLine(result: Result): string {
  if (!isComparison(result)) return '';
  const [baseline, candidate] = coloredModels(result).map((model) => `<b>${swatch(model)}</b>`);
  return `<div class="models">${candidate} against ${baseline}</div>`;
}

function allSlices(grid: Grid): string {
  const open = grid.rows.length <= OPEN_LINES ? ' open' : '';
  return `<details class="slices"${open}><summary>Every metric by slice</summary>${gridCard(grid, LONG_GRID_BYTES)}</details>\n`;
}

function entrySection({ target, model, evaluation }: PlanEntry, isAlone: boolean): string {
  const { passed } = evaluation;
  const name = escapeHtml(`${formatText(target)} / ${formatText(model)}`);
  const outline = buildOutline(evaluation, OPTIONS);
  return `<details class="entry"${isAlone || passed === false ? ' open' : ''}>
<summary><b>${name}</b> ${passed === undefined ? '' : badge(passMark(passed))} <span>${escapeHtml(outline.summary)}</span></summary>
${pageBody(evaluation, outline)}</details>\n`;
}

function pageBody(result: Result, { verdict, gates, main, rankings, tables, notes, slices, entries }: Outline): string {
  const trends = isEvaluation(result) ? trendFigures(result, rankedMetrics(result)) : [];
  const figures = isEvaluation(result) ? modelFigures(result) : [];
  const sections = writeWithin(PLAN_BYTES, entries, (entry) => entrySection(entry, entries.length === 1));
  return [
    row('tables', [verdictBanner(verdict), ...cards(gates)]),
    row('tables', isReport(result) ? main.map(tilesCard) : cards(main, LONG_GRID_BYTES)),
    ...forests(rankings.filter(hasFailedSlice)),
    row('trends', trends.map(figureCard)),
    ...forests(rankings.filter((grid) => !hasFailedSlice(grid))),
    row('tables', cards(notes)),
    row('figures', figures.map(figureCard)),
    row('tables', cards(tables)),
    ...slices.map(allSlices),
    ...sections,
    ...leftOut(sections.length, entries.length, 'models in detail').map((line) => `<p>${line}</p>`),
  ].join('');
}

/** One page that needs no script and no other file. */
export function layOutPage(result: Result, title: string): string {
  const heading = escapeHtml(formatText(title, TITLE_LENGTH));
  const outline = buildOutline(result, OPTIONS);
  return escapeCiCommands(`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${outline.verdict?.passed === false ? 'FAILED · ' : ''}${heading} · ranksum</title>
<style>${STYLE}</style>
</head>
<body>
<header><h1>${heading}</h1>${modelsLine(result)}<p>${escapeHtml(outline.summary)}</p></header>
${pageBody(result, outline)}</body>
</html>
`);
}
