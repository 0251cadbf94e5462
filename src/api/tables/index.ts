// A job on a table in memory. Its values are read as a file's are.
import type { Batch } from '../../columns/batch.js';
import { parseRuns } from '../../columns/parse/index.js';
import type { ColumnRequest } from '../../columns/request.js';
import { type Draft, withDraft } from '../../engine/draft.js';
import { Evaluation } from '../../engine/evaluation.js';
import { addBatch, lengthRequests, lengthsOf } from '../../engine/named-input.js';
import type { Platform } from '../../engine/platform.js';
import type { Result } from '../../engine/result.js';
import { Supervisor } from '../../engine/supervisor.js';
import { columnsToPeek, wire } from '../../engine/wiring.js';
import { option, type Place, RanksumError } from '../../errors.js';
import { invalidOption } from '../../options/rules.js';
import { Field } from './field.js';
import { type Piece, TableReader } from './pieces.js';

/**
 * An object of named columns, an Arrow table, or a sync or async iterable of row objects, of such objects of columns,
 * or of Arrow record batches. A column is an array, a typed array or an Arrow vector.
 */
export type Table = object;

/** The share of the time that taking the rows in takes, for the progress bar. */
const READ_SHARE = 0.4;
/** The values in a piece: few enough for a small `memoryLimit`, and for a prompt abort. */
const [FEWEST_VALUES, MOST_VALUES] = [2 ** 14, 2 ** 18];
/** The rows in a piece while the length of their lists is unknown, and the most that are searched for a list. */
const [PEEK_STEP, PEEK_ROWS] = [2 ** 10, 2 ** 16];

const INSTEAD = {
  join: "put the other input's columns into the table first",
  judgments: 'give each row its grade, and add a row for each relevant item that was not retrieved',
};

/** Refuses the options that read more files, and says what to do instead. */
export function refuseFileOptions(options: object): void {
  for (const [name, remedy] of Object.entries(INSTEAD)) {
    if ((options as Record<string, unknown> | undefined)?.[name] === undefined) continue;
    const other = 'write the table to a file and use evaluateFiles, compareFiles or checkFiles';
    throw invalidOption(`${option(name)} is for files: ${other}; or ${remedy}`, name);
  }
}

function batchOf(piece: Piece, fields: Field[], requests: readonly ColumnRequest[]): Batch {
  const columns = requests.map((request) =>
    parseRuns(piece.columns[fields.findIndex(({ name }) => name === request.name)], request),
  );
  return { rows: piece.rows, columns, placeOf: (row) => ({ row: piece.firstRow + row }) };
}

export async function resultOfTable(table: Table, draft: Draft, platform: Platform): Promise<Result> {
  const { signal, memoryLimit = Infinity } = draft.shared;
  const peeked = columnsToPeek(draft);
  let wired = wire(draft);
  let step = PEEK_STEP;
  const byName = new Map(wired.wiring.requests.map((request) => [request.name, request]));
  const fields = Array.from(byName.values(), (request) => new Field(request));
  const pieces = new TableReader(fields, () => step).pieces(table, signal);
  const early: Piece[] = [];
  async function* lengths(): AsyncGenerator<Batch> {
    for (let next = await pieces.next(); !next.done; next = await pieces.next()) {
      early.push(next.value);
      yield batchOf(next.value, fields, lengthRequests(peeked));
      if (next.value.firstRow >= PEEK_ROWS) return;
    }
  }
  let evaluation: Evaluation | undefined;
  try {
    if (peeked.length > 0) {
      const found = await lengthsOf(peeked, lengths());
      const absent = fields.find((field) => peeked.includes(field.name) && field.isAbsent);
      if (absent && early.length > 0) throw absent.absence();
      if (early.length > 0) wired = wire(draft, found);
    }
    const { requests } = wired.wiring;
    const width = requests.reduce((sum, { listLength, classes }) => sum + (listLength ?? classes?.length ?? 1), 0);
    step = Math.ceil(Math.max(FEWEST_VALUES, Math.min(MOST_VALUES, memoryLimit / 128)) / width);
    evaluation = new Evaluation(wired.job, draft.shared, platform);
    const supervisor = new Supervisor(evaluation, READ_SHARE);
    for (const source of [early.splice(0), pieces]) {
      for await (const piece of source) {
        await supervisor.pacer.run(addBatch(evaluation, wired, batchOf(piece, fields, requests)));
        supervisor.read(piece.firstRow + piece.rows, piece.share);
        await supervisor.pacer.pause();
      }
    }
    return await supervisor.result();
  } catch (error) {
    // A column that no row has had so far first shows as a missing value.
    const { row, column } = error instanceof RanksumError ? error : ({} as Place);
    const absent = row !== undefined && fields.find((field) => field.name === column && field.isAbsent);
    throw withDraft(absent ? absent.absence() : error, draft);
  } finally {
    evaluation?.dispose();
    await pieces.return(undefined);
  }
}
