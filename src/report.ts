// `ranksum/report`: a result as text, Markdown, a page or CSV. It runs wherever the core does.
import stringWidth from 'string-width';
import { escapeCiCommands } from './errors.js';
import { csvPieces } from './render/csv.js';
import { fromJson } from './render/from-json.js';
import { layOutPage } from './render/html/page.js';
import { layOutMarkdown } from './render/markdown.js';
import { listScorecards, type Result } from './render/scorecard.js';
import { layOutText } from './render/text.js';
import { describeVerdict } from './render/verdict.js';

export type { Result };

const DEFAULT_TITLE = 'Evaluation';

/** The verdict, the metrics and the worst slices, as the command prints them. `details` adds the rest. */
export function toText(result: Result, { details = false }: { details?: boolean } = {}): string {
  return layOutText(fromJson(result), { details, detailsOption: '{ details: true }', measure: stringWidth });
}

/** A comment for a pull request: the verdict first, and the details folded. */
export function toMarkdown(result: Result, { title = DEFAULT_TITLE }: { title?: string } = {}): string {
  return layOutMarkdown(fromJson(result), title);
}

/** One page that needs no script and no other file. For its charts, ask for the result with `include: ['curves']`. */
export function toHtml(result: Result, { title = DEFAULT_TITLE }: { title?: string } = {}): string {
  return layOutPage(fromJson(result), title);
}

/** A line for each metric on all rows and on each slice, with every digit. */
export function toCsv(result: Result): string {
  return [...csvPieces(fromJson(result))].join('');
}

/** Throws the verdict with its reasons unless every gate held. A result without gates has passed nothing, and throws too. */
export function assertPassed(result: Result): void {
  const verdict = describeVerdict(listScorecards(fromJson(result)));
  if (verdict?.passed === undefined) throw new Error('There is no gate to pass: set require or requireEach.');
  if (!verdict.passed) throw new Error(escapeCiCommands([verdict.headline, ...verdict.reasons].join('\n  ')));
}
