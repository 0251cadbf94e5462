import { checkMayBeEmpty, type Input } from '../inputs.js';
import type { ByteStream } from '../source.js';
import { LINE_END, readBlocks, type TextBlock } from '../text/blocks.js';
import { peekHead } from '../text/head.js';
import type { PlannedPart, ReadOptions } from '../types.js';
import { type CsvLayout, findLayout } from './layout.js';
import { findTrecLayout } from './trec.js';

export interface CsvPart extends TextBlock, CsvLayout {
  format: 'csv';
}

const SPLIT_BYTES = 48 * 2 ** 20;

export async function* planCsv(
  source: ByteStream,
  input: Input,
  options: ReadOptions,
): AsyncIterable<PlannedPart<CsvPart>> {
  const head = await peekHead(source);
  if (head.lines.length === 0) return checkMayBeEmpty(input);
  const trec = findTrecLayout(head.lines, input, options);
  const { linesAbove, ...layout } = trec ? { ...trec, linesAbove: 0 } : findLayout(head, input, options);
  await source.take(head.starts[linesAbove]);
  const cutting = {
    line: head.line + linesAbove,
    splitBytes: options.sizes?.split ?? SPLIT_BYTES,
    recordEnd: LINE_END,
  };
  for await (const { block, progress } of readBlocks(source, cutting)) {
    yield { part: { format: 'csv', ...layout, ...block }, progress };
  }
}
