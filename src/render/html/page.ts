import { formatBriefly, formatText } from '../format.js';
import { outlineOf, summaryOf } from '../outline.js';
import { failedFirst } from '../plan-grid.js';
import { isComparison, isPlan, type Result } from '../result-kinds.js';
import { figureCard } from './figure.js';
import { figuresOf } from './figures.js';
import { escapeHtml, gridCard } from './markup.js';
import { STYLE } from './style.js';

// The page stays under 1 MB: six headline tables at most, the slices, and five charts of at most 100 kB.
const HEADLINE_BYTES = 45_000;
const DETAIL_BYTES = 250_000;
const MAX_SLICES = 300;
const TITLE_LENGTH = 160;

/** One page that needs no script and no other file. */
export function toHtml(whole: Result, title: string): string {
  const result = isPlan(whole) ? failedFirst(whole)[0].evaluation : whole;
  const parts = outlineOf(result, { digits: formatBriefly, slices: MAX_SLICES, rows: 100, worstSlices: 0 });
  const summary = summaryOf(result);
  const headline = [parts.gates, parts.metrics, parts.test, parts.tables, parts.notes].flat();
  const details = parts.slices;
  const figures = figuresOf(
    isComparison(result) ? { baseline: result.baseline, candidate: result.candidate } : { model: result },
  );
  const heading = escapeHtml(formatText(title, TITLE_LENGTH));
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${heading} · ranksum</title>
<style>${STYLE}</style>
</head>
<body>
<header><h1>${heading}</h1><p>${escapeHtml(summary)}</p></header>
<div class="tables">${headline.map((grid) => gridCard(grid, HEADLINE_BYTES)).join('')}</div>
<div class="figures">${figures.map(figureCard).join('')}</div>
<div class="tables">${details.map((grid) => gridCard(grid, DETAIL_BYTES)).join('')}</div>
</body>
</html>
`;
}
