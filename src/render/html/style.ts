const LAYOUT = `
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 24px; max-width: 1320px; background: #f4f5f7; color: #1b2330;
  font: 14px/1.45 Inter, system-ui, sans-serif; -webkit-text-size-adjust: 100%; }
header { display: flex; flex-wrap: wrap; align-items: baseline; justify-content: space-between; gap: 0 24px; }
header, summary, h2, li, p { overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 22px; }
h2 { margin: 0 0 6px; font-size: 15px; }
header p { flex-basis: 100%; margin: 2px 0 0; }
header p, .models, summary > span { color: #566072; }
.models { font-size: 16px; }
.models b { margin: 0 4px; color: #1b2330; }
i { display: inline-block; width: 10px; height: 10px; margin-right: 5px; border-radius: 2px; }
section { min-width: 0; padding: 14px 16px; background: #fff; border: 1px solid #e2e5ea; border-radius: 8px;
  break-inside: avoid; }
/* A footnote wraps to the width of its table, and does not widen the card. */
section p { width: 0; min-width: 100%; margin: 8px 0 0; color: #667085; font-size: 12px; }
.tables, .figures, .trends { display: flex; flex-wrap: wrap; gap: 14px; margin-top: 14px; }
.tables section { flex: 1 1 auto; }
.figures section { flex: 1 1 290px; }
.figures:has(> :nth-child(5)) section { flex-basis: 340px; }
.trends section { flex: 1 1 480px; }
details { margin-top: 14px; }
summary { padding: 10px 16px; background: #e7e9ee; border-radius: 8px; cursor: pointer; }
summary b { margin-right: 6px; font-size: 16px; }
summary .badge { margin-right: 6px; }
.slices > summary { font-weight: 600; }
.slices section { margin-top: 8px; }
.slices h2 { display: none; }
.entry[open] { margin-bottom: 40px; }
`;

const VERDICTS = `
.passed, .better { --tone: #12703a; --tint: #e3f5e9; }
.failed, .worse { --tone: #b42318; --tint: #fdeae8; }
.looks-better { --tone: #12703a; --tint: none; }
.looks-worse { --tone: #b42318; --tint: none; }
.unclear, .same, .unjudged { --tone: #566072; --tint: #eef0f3; }
.ungated, .unmarked { --tone: #2f4a8a; --tint: #e6ecf9; }
.verdict { flex: 3 1 420px; min-width: 0; padding: 14px 18px; background: var(--tint); border-left: 6px solid var(--tone);
  border-radius: 8px; }
.verdict h2 { margin: 0; color: var(--tone); font-size: 22px; }
.verdict.ungated h2, .entry .verdict h2 { font-size: 16px; }
.verdict ul { margin: 8px 0 0; font-size: 1.07em; padding-left: 20px; }
.verdict li + li { margin-top: 4px; }
.badge { padding: 2px 8px; background: var(--tint); border-radius: 10px; color: var(--tone); font-size: 12px;
  font-weight: 600; white-space: nowrap; }
.badge.failed { background: var(--tone); color: #fff; }
.badge.unclear, .badge.same, .looks-better, .looks-worse { font-weight: 400; }
`;

const TABLES = `
dl { display: grid; grid-template-columns: repeat(auto-fill, minmax(190px, 1fr)); gap: 10px; margin: 8px 0 0; }
dl div { min-width: 0; padding: 8px 12px; background: #f7f8fa; border-radius: 6px; overflow-wrap: anywhere; }
dt { color: #566072; }
dd { margin: 0; color: #667085; font-size: 11px; }
dd b { color: #1b2330; font-size: 22px; font-weight: 600; }
dd span { display: inline-block; color: #1b2330; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 4px 8px; font-weight: normal; text-align: right; white-space: nowrap; }
td:not([class]), th:not([class]) { font-variant-numeric: tabular-nums; }
thead { color: #667085; font-size: 12px; }
.plain thead th:not(:first-child) { white-space: normal; vertical-align: bottom; }
tbody tr:not(.more) { border-top: 1px solid #eef0f3; }
.name, .words, .mark { text-align: left; font-variant-ligatures: none; }
.words { white-space: normal; }
.words:only-child { overflow-wrap: anywhere; }
.mark { width: 1%; }
.failing { background: #fef5f4; }
.failing th { font-weight: 600; }
.plot { position: relative; width: 34%; min-width: 130px; padding: 0; }
.forest .plot { width: 42%; }
.forest .plot:nth-child(-n + 5) { width: 60%; }
/* Across a wide card, the eye would lose its row between a few columns. */
.plain:has(thead):not(:has(th:nth-child(6))) { max-width: 600px; }
.plot svg { position: absolute; top: 0; left: 16px; width: calc(100% - 32px); height: 100%; overflow: visible; }
.plot text { fill: currentColor; text-anchor: middle; }
.rule { stroke: #e8eaef; }
.reference { stroke: #667085; }
.estimate { color: var(--tone); fill: var(--tone); stroke: var(--tone); stroke-width: 2; }
.estimate.unclear circle, .estimate.same circle { fill: #fff; stroke-width: 1.5; }
.estimate text { font-size: 20px; stroke: none; }
`;

const CHARTS = `
.chart { display: block; width: calc(100% - 70px); height: 200px; margin: 14px 10px 42px 60px; overflow: visible;
  font-size: 11px; text-anchor: middle; }
.trends .chart { height: 160px; }
.axis line { stroke: #e8eaef; }
.axis text { fill: #566072; }
path { vector-effect: non-scaling-stroke; }
.line { fill: none; stroke-width: 1.75; stroke-linejoin: round; }
.guide { fill: none; stroke: #8a93a3; stroke-dasharray: 4 4; }
.area { opacity: .55; }
.band { opacity: .15; }
.crosses { fill: #b42318; stroke: #b42318; font-size: 18px; }
.legend { display: flex; flex-wrap: wrap; gap: 0 14px; margin: 0; padding: 0; list-style: none; font-size: 12px; }
`;

// On a phone a row of a stacked table takes up to three lines: its name and mark, its numbers, and its plot.
const NARROW = `
@media (max-width: 720px) {
  body { padding: 12px; font-size: 13px; }
  section, .verdict { padding: 12px; }
  .verdict h2 { font-size: 18px; }
  th, td { padding: 4px 5px; }
  .stacked, .stacked thead, .stacked tbody { display: block; }
  .stacked tr { display: flex; flex-wrap: wrap; padding: 3px 0; }
  .stacked tr > * { flex: 1 1 0; order: 2; padding: 2px 3px; font-size: 11.5px; }
  .stacked tr > .name { flex: 1 1 calc(100% - 110px); order: 0; font-size: 13px; font-weight: 600; white-space: normal;
    overflow-wrap: anywhere; }
  .stacked tr > .name:not(:has(~ .mark)) { flex-basis: 100%; }
  .stacked tr > .mark { flex: 0 0 110px; order: 1; text-align: right; }
  .stacked tr > :has(+ .plot) { flex-grow: 2.3; }
  .stacked tr > .plot { flex: 1 1 100%; order: 3; height: 18px; }
  .stacked thead tr > .plot { margin-top: 4px; border-top: 1px solid #eef0f3; }
  .stacked thead .name, .stacked thead .mark, .own-scales .plot { display: none; }
  .stacked thead tr > th { min-width: 0; padding-left: 0; overflow: hidden; font-size: 10px; text-overflow: ellipsis; }
  .stacked tr > .words { flex-grow: 3; padding-left: 12px; }
  dl { grid-template-columns: 1fr 1fr; }
}
`;

export const STYLE = [LAYOUT, VERDICTS, TABLES, CHARTS, NARROW].join('');
