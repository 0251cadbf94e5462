import { escapeCiCommands } from '../../errors.js';
import { escapeHtml } from '../escape.js';
import { SYMBOLS } from '../estimates.js';
import { writeWithin } from '../fit.js';
import { formatBriefly, formatText, present } from '../format.js';
import type { Grid, GridOptions } from '../grids/grid.js';
import { hasFailedSlice } from '../grids/slices.js';
import { buildOutline, type Outline, outlineScorecard } from '../outline.js';
import { entryNames, type Result, type Scorecard } from '../scorecard.js';
import { passMark, type VerdictSummary } from '../verdict.js';
import { badge, gridCard, tilesCard } from './cards.js';
import { curveFigures } from './curves.js';
import { colorModels, figureCard, swatch } from './figure.js';
import { STYLE } from './style.js';
import { trendFigures } from './trends.js';

// These limits keep one model's page under 1 MB, and a plan's under 4 MB.
const OPTIONS: GridOptions = { digits: formatBriefly, slices: 300, rows: 100, worstSlices: 20, looks: true };
const GRID_BYTES = 25_000;
const LONG_GRID_BYTES = 200_000;
const PLAN_BYTES = 3_700_000;

const TITLE_LENGTH = 160;
/** A longer table of all slices starts folded, since the worst of them are already shown. */
const OPEN_LINES = 12;

/** Cards side by side, as far as they fit. */
function row(className: 'tables' | 'figures' | 'trends', cards: string[]): string {
  const body = cards.join('');
  return body && `<div class="${className}">${body}</div>\n`;
}

const cards = (grids: Grid[], maxBytes = GRID_BYTES) => grids.map((grid) => gridCard(grid, maxBytes));
const forests = (grids: Grid[]) => cards(grids).map((forest) => row('tables', [forest]));

function verdictBanner(verdict: VerdictSummary | undefined): string {
  if (!verdict) return '';
  const mark = verdict.passed === undefined ? undefined : passMark(verdict.passed);
  const reasons = verdict.reasons.map((reason) => `<li>${escapeHtml(reason)}</li>`).join('');
  return `<div class="verdict ${mark?.toLowerCase() ?? 'ungated'}">
<h2>${mark ? `${SYMBOLS[mark]} ` : ''}${escapeHtml(verdict.headline)}</h2>${reasons && `<ul>${reasons}</ul>`}</div>\n`;
}

function modelsLine({ card }: Outline): string {
  if (!card?.comparison) return '';
  const [baseline, candidate] = colorModels(card).map((model) => `<b>${swatch(model)}</b>`);
  return `<div class="models">${candidate} against ${baseline}</div>`;
}

function allSlices(grid: Grid): string {
  const open = grid.rows.length <= OPEN_LINES ? ' open' : '';
  return `<details class="slices"${open}><summary>Every metric by slice</summary>${gridCard(grid, LONG_GRID_BYTES)}</details>\n`;
}

function entrySection(card: Scorecard, isAlone: boolean): string {
  const { passed } = card.evaluation;
  const name = escapeHtml(entryNames(card).join(' / '));
  const outline = outlineScorecard(card, OPTIONS);
  return `<details class="entry"${isAlone || passed === false ? ' open' : ''}>
<summary><b>${name}</b> ${passed === undefined ? '' : badge(passMark(passed))} <span>${escapeHtml(outline.summary)}</span></summary>
${pageBody(outline)}</details>\n`;
}

function pageBody({ card, verdict, gates, main, rankings, tables, notes, slices, entries }: Outline): string {
  const writeEntry = (entry: Scorecard) => entrySection(entry, entries.length === 1);
  const [sections, more] = writeWithin(PLAN_BYTES, entries, writeEntry, 'models in detail');
  return present(
    row('tables', [verdictBanner(verdict), ...cards(gates)]),
    row('tables', card?.models.length === 1 ? main.map(tilesCard) : cards(main, LONG_GRID_BYTES)),
    forests(rankings.filter(hasFailedSlice)),
    card && row('trends', trendFigures(card).map(figureCard)),
    forests(rankings.filter((grid) => !hasFailedSlice(grid))),
    row('tables', cards(notes)),
    card && row('figures', curveFigures(card).map(figureCard)),
    row('tables', cards(tables)),
    slices.map(allSlices),
    sections,
    more && `<p>${more}</p>`,
  ).join('');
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
<header><h1>${heading}</h1>${modelsLine(outline)}<p>${escapeHtml(outline.summary)}</p></header>
${pageBody(outline)}</body>
</html>
`);
}
