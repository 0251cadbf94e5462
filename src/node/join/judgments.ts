// The row step that grades a run by a file of judgments.

import type { Batch } from '../../columns/batch.js';
import { numberVector } from '../../columns/vector.js';
import type { KeyIndex } from '../../kernel/keys/key-index.js';
import { KeyTable, NOT_FOUND } from '../../kernel/keys/table.js';
import type { Tally } from '../../partial/tally.js';
import type { Plan } from '../../plan/plan.js';
import type { RowStep } from '../../run/scan.js';
import type { Loading } from './joined-table.js';
import { findPartners, takeColumn } from './look-up.js';
import type { OpenJudgments } from './open-judgments.js';
import type { KeyedPiece } from './pieces.js';
import { type Judged, Unretrieved } from './unretrieved.js';

export class Judgments implements RowStep {
  readonly #groupCodes = new KeyTable();
  #judged!: Judged;
  /** By target. */
  #unretrieved: Unretrieved[] = [];

  constructor(
    private readonly plan: Plan,
    private readonly file: OpenJudgments,
  ) {}

  async load(loading: Loading): Promise<void> {
    const { plan } = this;
    const { table, held, isImplicit } = this.file;
    const withGrades = (piece: KeyedPiece): KeyedPiece => ({
      ...piece,
      columns: [numberVector(new Uint8Array(piece.rows).fill(1)), ...piece.columns],
    });
    await table.load({ ...loading, needsDigest: false }, isImplicit ? withGrades : undefined);
    const columns = new Map(held.map((index, at) => [index, table.data.columns[at]]));
    const groupColumn = table.data.columns[held.indexOf(plan.inputs.targets[0].groups as number)];
    const groups = this.#groupCodes.add(groupColumn).subarray(0, table.rows);
    const hasList = new Uint8Array(this.#groupCodes.size);
    this.#judged = { table, columns, groups, hasList, groupName: (code) => this.#groupCodes.text(code) };
    this.#unretrieved = plan.inputs.targets.map((_, target) => new Unretrieved(this.#judged, plan, target));
  }

  /** A batch of the run with its grades. */
  apply(given: Batch): Batch {
    const { table, labels } = this.file;
    const [{ groups: group = 0, items: item = 0 }] = this.plan.inputs.targets;
    const columns = [...given.columns];
    const partners = findPartners(table.data, table.index as KeyIndex, [columns[group], columns[item]], given.placeOf);
    const groups = this.#groupCodes.find(columns[group]);
    const { hasList } = this.#judged;
    for (let row = 0; row < groups.length; row++) if (groups[row] !== NOT_FOUND) hasList[groups[row]] = 1;
    for (const [at, index] of labels.entries()) columns[index] = takeColumn(table.data, at, partners);
    const placeOf: Batch['placeOf'] = (row, column = -1) =>
      labels.includes(column) && !partners.lone?.[row] ? table.placeOf(partners.rows[row]) : given.placeOf(row, column);
    const batch = { ...given, columns, placeOf };
    for (const unretrieved of this.#unretrieved) unretrieved.see(batch, partners.rows, groups);
    return batch;
  }

  /** Adds to each target's tally the relevant items that its lists lack. */
  addUnretrieved(tallies: Tally[]): void {
    for (const [target, unretrieved] of this.#unretrieved.entries()) unretrieved.addTo(tallies[target]);
    this.#groupCodes.dispose();
  }
}
