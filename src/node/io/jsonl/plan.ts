import { parseJson } from '../../../columns/json-text.js';
import { FieldNames, follow } from '../../../columns/paths.js';
import { checkSpelling } from '../../../columns/request.js';
import { JsonFields } from '../../../kernel/json.js';
import { findColumn, unknownColumn } from '../bindings.js';
import { checkMayBeEmpty, type Input } from '../inputs.js';
import type { ByteStream } from '../source.js';
import { readBlocks } from '../text/blocks.js';
import { skipByteOrderMark } from '../text/head.js';
import type { Binding, PlannedPart, ReadOptions, Seam } from '../types.js';
import { type JsonBlock, JsonPieces, recordEnd } from './pieces.js';

export interface JsonLinesPart extends JsonBlock {
  format: 'jsonl';
  bindings: Binding<string>[];
}

const SPLIT_BYTES = 48 * 2 ** 20;
/** Rows are searched for their fields as whole objects, which is slow, and the first few usually have them all. */
const SEARCH_PIECE_BYTES = 2 ** 14;
/** How far a job looks for a field that may be null before it calls it unknown. */
const MAX_SEARCH_BYTES = 64 * 2 ** 20;
/** How far into a file the bracket of an array is looked for. */
const OPENING_BYTES = 2 ** 12;

/** The fields that have been met so far. */
class Fields {
  private readonly met = new Set<string>();
  private index = new FieldNames([]);

  get names(): readonly string[] {
    if (this.index.names.length < this.met.size) this.index = new FieldNames([...this.met]);
    return this.index.names;
  }

  add(field: string): void {
    this.met.add(field);
  }

  find(name: string, input: Input): Binding<string> | undefined {
    const { names } = this;
    const binding = findColumn(name, this.index, input);
    return binding && 'field' in binding ? { ...binding, field: names[binding.field] } : binding;
  }
}

/** A path counts as found only where it leads somewhere, or a misspelled one would read as null in every row. */
function isIn(objects: object[], binding: Binding<string> | undefined): boolean {
  if (binding === undefined || !('field' in binding) || !binding.path?.length) return binding !== undefined;
  const path = [binding.field, ...binding.path];
  return objects.some((object) => follow(object, path) !== undefined);
}

/** Moves the source to the bracket of an array, if the text is one, and gives the line at which it stands. */
async function findArray(source: ByteStream): Promise<{ isArray: boolean; line: number }> {
  const [space] = /^[ \t\r\n]*(?=\[)/.exec((await source.peek(OPENING_BYTES)).toString('latin1')) ?? [];
  if (space === undefined) return { isArray: false, line: 1 };
  await source.take(space.length);
  return { isArray: true, line: space.split('\n').length };
}

/**
 * Plans the JSON files of one job. They have no header, and Spark leaves out null fields, so a column that may be null
 * can be absent from many rows or from a whole file. It is unknown only if it is absent from them all.
 */
export class JsonLinesPlanner {
  private readonly fields = new Fields();
  /** The columns that no file has had so far. */
  private readonly unseen: Set<string>;
  /** The optional columns that the job's first rows lack. */
  private lacking: Set<string> | undefined;
  private searchedBytes = 0;
  private firstInput: Input | undefined;

  constructor(private readonly options: ReadOptions) {
    this.unseen = new Set(options.columns.map(({ name }) => name));
  }

  async *plan(source: ByteStream, input: Input): AsyncIterable<PlannedPart<JsonLinesPart>> {
    const { options } = this;
    await skipByteOrderMark(source);
    const { isArray, line } = await findArray(source);
    const cutting = { line, splitBytes: options.sizes?.split ?? SPLIT_BYTES, recordEnd: recordEnd(isArray) };
    const fields = new Fields();
    /** The columns that this file has not had so far. */
    const absent = new Set(options.columns.map(({ name }) => name));
    let searched: Seam | undefined;

    for await (const { block, progress } of readBlocks(source, cutting)) {
      // A file's first rows are searched for every column, and its later ones only for those that no file has had.
      const sought = fields.names.length === 0 ? absent : this.unseen;
      if (sought.size > 0 || fields.names.length === 0) {
        const pieceBytes = options.sizes?.piece ?? SEARCH_PIECE_BYTES;
        const pieces = new JsonPieces({ ...block, isArray }, searched, new JsonFields([]), pieceBytes);
        pieces.read((rows) => {
          const objects = rows.values(0).written().map(parseJson) as object[];
          this.searchedBytes += rows.length;
          for (const object of objects) for (const field in object) fields.add(field);
          for (const name of absent) {
            if (!isIn(objects, fields.find(name, input))) continue;
            absent.delete(name);
            this.unseen.delete(name);
          }
          return sought.size > 0 || fields.names.length === 0;
        });
        searched = pieces.cursor.seam();
        for (const field of fields.names) this.fields.add(field);
      }
      if (fields.names.length > 0) this.firstInput ??= input;

      this.lacking ??= this.firstInput && this.settleOptional();
      const bindings = options.columns.map((request): Binding<string> => {
        const { name, role, keepMissing } = request;
        if (this.lacking?.has(name)) return { constant: null, found: this.fields.names };
        const isRequired = role !== 'slice' && !(keepMissing ?? options.keepMissing);
        if (isRequired && absent.has(name) && fields.names.length > 0) throw unknownColumn(name, fields.names, input);
        const binding = fields.find(name, input) ?? this.fields.find(name, input) ?? { field: name };
        if ('field' in binding) checkSpelling(request, binding.field);
        return binding;
      });
      if (this.searchedBytes > MAX_SEARCH_BYTES) this.checkAllSeen();
      yield { part: { format: 'jsonl', isArray, bindings, ...block }, progress };
    }
    if (!isArray && fields.names.length === 0) checkMayBeEmpty(input);
  }

  private settleOptional(): Set<string> {
    const { columns } = this.options;
    const required = new Set(columns.filter(({ optional }) => !optional).map(({ name }) => name));
    const lacking = new Set([...this.unseen].filter((name) => !required.has(name)));
    for (const name of lacking) this.unseen.delete(name);
    return lacking;
  }

  checkAllSeen(): void {
    const [name] = this.unseen;
    if (name !== undefined && this.firstInput) throw unknownColumn(name, this.fields.names, this.firstInput);
  }
}
