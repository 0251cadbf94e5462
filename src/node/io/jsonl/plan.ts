import { findColumn, unknownColumn } from '../bindings.js';
import { checkMayBeEmpty, type Input } from '../inputs.js';
import type { Source } from '../source.js';
import { type Block, blocksOf } from '../text/blocks.js';
import { textOf } from '../text/decode.js';
import { skipByteOrderMark } from '../text/head.js';
import type { Binding, PlannedPart, ReadOptions } from '../types.js';
import { lineParser } from './parse.js';

export interface JsonLinesPart extends Block {
  format: 'jsonl';
  bindings: Binding<string>[];
}

/** How far a job looks for a field that may be null before it calls it unknown. */
const MAX_SEARCH_BYTES = 64 * 2 ** 20;

/**
 * Plans the JSON Lines files of one job. They have no header, and Spark leaves out null fields, so a column that may
 * be null can be absent from many lines or from a whole file. It is unknown only if it is absent from them all.
 */
export class JsonLinesPlanner {
  private readonly fields = new Set<string>();
  /** The columns that no file has had so far. */
  private readonly unseen: Set<string>;
  private searchedBytes = 0;
  private firstInput: Input | undefined;

  constructor(private readonly options: ReadOptions) {
    this.unseen = new Set(options.columns.map(({ name }) => name));
  }

  async *plan(source: Source, input: Input): AsyncIterable<PlannedPart> {
    const { columns, keepMissing } = this.options;
    const fields = new Set<string>();
    const find = (name: string) => findColumn(name, [...fields], input);
    await skipByteOrderMark(source);

    for await (const block of blocksOf(source, { line: 1, delimiter: '\n', quoting: 'none' })) {
      const isFirst = fields.size === 0;
      for (const piece of block.pieces) {
        const sought = isFirst ? columns.map(({ name }) => name) : [...this.unseen];
        if (fields.size > 0 && sought.every(find)) break;
        const parse = lineParser([]);
        for (const [index, text] of textOf(block, piece).split('\n').entries()) {
          for (const field in parse(text, piece.line + index)) fields.add(field);
        }
        this.searchedBytes += piece.length;
      }
      if (fields.size > 0) this.firstInput ??= input;
      for (const field of fields) this.fields.add(field);

      const bindings = columns.map(({ name, role }): Binding<string> => {
        const binding = find(name);
        if (binding !== undefined) {
          this.unseen.delete(name);
          return 'field' in binding ? { field: [...fields][binding.field] } : binding;
        }
        if (role !== 'slice' && !keepMissing && fields.size > 0) throw unknownColumn(name, [...fields], input);
        const elsewhere = findColumn(name, [...this.fields], input);
        return { field: elsewhere !== undefined && 'field' in elsewhere ? [...this.fields][elsewhere.field] : name };
      });
      if (this.searchedBytes > MAX_SEARCH_BYTES) this.checkAllSeen();
      yield { part: { format: 'jsonl', bindings, ...block }, progress: source.progress() };
    }
    if (source.progress() === 0) checkMayBeEmpty(input);
  }

  checkAllSeen(): void {
    const [name] = this.unseen;
    if (name !== undefined && this.firstInput) throw unknownColumn(name, [...this.fields], this.firstInput);
  }
}
