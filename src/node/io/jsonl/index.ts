// Plans JSON Lines, or one JSON array of rows. They have no header, and Spark leaves out null fields, so a column that may
// be null can be absent from many rows or from a whole file. It is unknown only if it is absent from all the job's files.
import { parseJson } from '../../../columns/json-text.js';
import { FieldNames, follow } from '../../../columns/paths.js';
import { type ColumnRequest, checkSpelling } from '../../../columns/request.js';
import { JsonFields } from '../../../kernel/json.js';
import { type Binding, findColumn, unknownColumn } from '../bindings.js';
import { checkMayBeEmpty, type Input } from '../inputs.js';
import type { ByteStream } from '../source.js';
import { cutText, LINE_END, type Seam, type TextBlock } from '../text/blocks.js';
import { TextCursor } from '../text/cursor.js';
import type { Parts, ReadOptions } from '../types.js';
import { type JsonPart, jsonParser } from './read.js';

export { read } from './read.js';

/** A record of an array is an item with the bracket or comma before it. */
const ITEM_END = /.(?=,\s*\{)/gs;
/** Rows are searched for their fields as whole objects, which is slow, and the first few usually have them all. */
const SEARCH_PIECE_BYTES = 2 ** 14;
/** How far a job looks for a field that may be null before it calls it unknown. */
const MAX_SEARCH_BYTES = 64 * 2 ** 20;
/** How far into a file the bracket of an array is looked for. */
const OPENING_BYTES = 2 ** 12;

function withNames(fields: FieldNames, added: readonly string[]): FieldNames {
  const all = new Set([...fields.names, ...added]);
  return all.size > fields.names.length ? new FieldNames([...all]) : fields;
}

function findKey(name: string, fields: FieldNames, input: Input): Binding<string> | undefined {
  const binding = findColumn(name, fields, input);
  return binding && 'field' in binding ? { ...binding, field: fields.names[binding.field] } : binding;
}

/** A path counts as found only where it leads somewhere, or a misspelled one would read as null in every row. */
function isIn(objects: object[], binding: Binding<string> | undefined): boolean {
  if (binding === undefined || !('field' in binding) || !binding.path?.length) return binding !== undefined;
  const path = [binding.field, ...binding.path];
  return objects.some((object) => follow(object, path) !== undefined);
}

/** Plans the JSON files of one job. */
export class JsonPlanner {
  /** Those of all files so far. */
  private fields = new FieldNames([]);
  /** The columns that no file has had so far. */
  private readonly unseen: Set<string>;
  /** The job's first file with rows, and the optional columns that its first rows lack. */
  private first: { input: Input; lacking: Set<string> } | undefined;
  private searchedBytes = 0;

  constructor(private readonly options: ReadOptions) {
    this.unseen = new Set(options.columns.map(({ name }) => name));
  }

  async *plan(source: ByteStream, input: Input): Parts<JsonPart> {
    const { options, unseen } = this;
    const opening = /^[ \t\r\n]*(?=\[)/.exec((await source.peek(OPENING_BYTES)).toString('latin1'));
    const [isArray, space] = [opening !== null, opening?.[0] ?? ''];
    source.skip(space.length);
    const common = { isArray, firstLine: space.split('\n').length, recordEnd: isArray ? ITEM_END : LINE_END };
    let fields = new FieldNames([]);
    /** The columns that this file has not had so far. */
    const absent = new Set(options.columns.map(({ name }) => name));
    let searched: Seam | undefined;

    const search = (block: TextBlock): void => {
      // A file's first rows are searched for every column, and its later ones only for those that no file has had.
      const sought = fields.names.length === 0 ? absent : unseen;
      const goesOn = (): boolean => sought.size > 0 || fields.names.length === 0;
      if (!goesOn()) return;
      const cursor = new TextCursor(block, searched, {
        ...options,
        sizes: { piece: SEARCH_PIECE_BYTES, ...options.sizes },
      });
      const fault = cursor.read(jsonParser(cursor, isArray, new JsonFields([])), (rows) => {
        const objects = rows.values(0).written().map(parseJson) as object[];
        this.searchedBytes += rows.length;
        fields = withNames(fields, objects.flatMap(Object.keys));
        for (const name of absent)
          if (isIn(objects, findKey(name, fields, input))) for (const names of [absent, unseen]) names.delete(name);
        return goesOn();
      });
      if (fault) throw fault;
      searched = cursor.at;
      this.fields = withNames(this.fields, fields.names);
    };

    const bind = (request: ColumnRequest): Binding<string> => {
      const { name, role, keepMissing = options.keepMissing } = request;
      if (this.first?.lacking.has(name)) return { constant: null, found: this.fields.names };
      const mayBeNull = role === 'slice' || keepMissing;
      if (!mayBeNull && absent.has(name) && fields.names.length > 0) throw unknownColumn(name, fields.names, input);
      const binding = findKey(name, fields, input) ?? findKey(name, this.fields, input) ?? { field: name };
      if ('field' in binding) checkSpelling(request, binding.field);
      return binding;
    };

    for await (const [block, progress] of cutText(source, common, options)) {
      search(block);
      if (fields.names.length > 0) this.first ??= { input, lacking: this.giveUpOptional() };
      const bindings = options.columns.map(bind);
      if (this.searchedBytes > MAX_SEARCH_BYTES) this.checkAllSeen();
      yield [{ format: 'jsonl', bindings, ...block }, progress];
    }
    if (!isArray && fields.names.length === 0) checkMayBeEmpty(input);
  }

  /** Stops looking for the unseen columns that are optional, and gives them. */
  private giveUpOptional(): Set<string> {
    const lacking = new Set(this.unseen);
    for (const { name, optional } of this.options.columns) if (!optional) lacking.delete(name);
    for (const name of lacking) this.unseen.delete(name);
    return lacking;
  }

  checkAllSeen(): void {
    const [name] = this.unseen;
    if (name !== undefined && this.first) throw unknownColumn(name, this.fields.names, this.first.input);
  }
}
