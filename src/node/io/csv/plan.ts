import { checkMayBeEmpty, type Input } from '../inputs.js';
import type { Source } from '../source.js';
import { type Block, blocksOf } from '../text/blocks.js';
import { peekHead } from '../text/head.js';
import type { PlannedPart, ReadOptions } from '../types.js';
import { type CsvLayout, findLayout } from './layout.js';

export interface CsvPart extends Block, CsvLayout {
  format: 'csv';
}

export async function* planCsv(source: Source, input: Input, options: ReadOptions): AsyncIterable<PlannedPart> {
  const head = await peekHead(source);
  if (head.lines.length === 0) return checkMayBeEmpty(input);
  const { linesAbove, ...layout } = findLayout(head, input, options);
  await source.take(head.starts[linesAbove]);
  const { delimiter } = layout;
  for await (const block of blocksOf(source, { line: head.line + linesAbove, delimiter, quoting: 'doubled' })) {
    yield { part: { format: 'csv', ...layout, ...block }, progress: source.progress() };
  }
}
