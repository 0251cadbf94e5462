import { isUtf8 } from 'node:buffer';
import { parse, parseRuns } from '../../../columns/parse/index.js';
import type { PathStep } from '../../../columns/paths.js';
import { isNumeric } from '../../../columns/request.js';
import { repeated } from '../../../columns/vector.js';
import { option, RanksumError } from '../../../errors.js';
import { JsonFields, type JsonRows, type JsonValues } from '../../../kernel/json.js';
import { ColumnGatherer } from '../columnar/gather.js';
import { placeIn } from '../places.js';
import { RowLines } from '../text/row-lines.js';
import type { FileBatch, ReadOptions, Seam } from '../types.js';
import { JsonPieces } from './pieces.js';
import type { JsonLinesPart } from './plan.js';
import { readValues } from './values.js';

const PIECE_BYTES = 2 ** 18;
/** A piece costs some calls for each column, so with very many columns it is made longer. */
const PIECE_BYTES_PER_COLUMN = 2 ** 12;
/** The text of one batch, whose values may be held as JavaScript's objects. */
const BATCH_BYTES = 2 ** 23;

/** A path as the keys that the kernel follows, and the steps from the first position in a list on. */
function splitPath(path: PathStep[]): [keys: string[], rest: PathStep[]] {
  const position = path.findIndex((step) => typeof step === 'number');
  const count = position < 0 ? path.length : position;
  return [path.slice(0, count) as string[], path.slice(count)];
}

/** Bytes that are not UTF-8 do no harm in a field that is not read. */
function checkDecoded(values: JsonValues, { rowLines }: JsonRows, line: number, column: string): void {
  const row = values.written().findIndex((text) => text.includes('\ufffd'));
  if (row < 0) return;
  const place = { line: line + rowLines[row], column, option: 'encoding' };
  throw new RanksumError('INVALID_FILE', `the text is not UTF-8: set ${option('encoding')} to the file's own`, place);
}

export function* readJsonLines(
  file: string,
  part: JsonLinesPart,
  { columns: requests, sizes, scratch, lendsNumbers }: ReadOptions,
  after?: Seam,
): Generator<FileBatch, Seam> {
  const { bindings } = part;
  const paths = bindings.map((binding) =>
    splitPath('field' in binding ? [binding.field, ...(binding.path ?? [])] : []),
  );
  const fields = new JsonFields(paths.map(([keys]) => keys));
  const pieceBytes = Math.min(Math.max(PIECE_BYTES, paths.length * PIECE_BYTES_PER_COLUMN), BATCH_BYTES);
  const pieces = new JsonPieces(part, after, fields, sizes?.piece ?? pieceBytes);

  while (pieces.cursor.remaining > 0) {
    scratch?.reset();
    const batchBytes = Math.min(BATCH_BYTES, pieces.cursor.remaining);
    const places = { file, lines: new RowLines() };
    const gatherers: ColumnGatherer[] = [];
    let [rows, bytes] = [0, 0];
    pieces.read((piece, line) => {
      const isDecoded = isUtf8(piece.text.subarray(0, piece.length));
      const expectedRows = Math.ceil(piece.rowLines.length * (1 + (1.05 * batchBytes) / piece.length));
      for (const [index, request] of requests.entries()) {
        if (!('field' in bindings[index])) continue;
        const values = piece.values(fields.numbers[index]);
        if (!isDecoded) checkDecoded(values, piece, line, request.name);
        gatherers[index] ??= new ColumnGatherer(
          request.role,
          paths[index][1],
          expectedRows,
          scratch,
          lendsNumbers ? scratch : undefined,
        );
        gatherers[index].add(readValues(values, !isNumeric(request)), true);
      }
      places.lines.add(rows, line, piece.rowLines, part.isArray);
      rows += piece.rowLines.length;
      bytes += piece.length;
      return bytes < BATCH_BYTES;
    });
    if (rows === 0) continue;
    const columns = bindings.map((binding, index) =>
      'field' in binding
        ? parseRuns(gatherers[index].finish(), requests[index])
        : parse(repeated(binding.constant, rows), requests[index]),
    );
    yield { rows, columns, places, placeOf: (row) => placeIn(places, row) };
  }
  return pieces.cursor.seam();
}
