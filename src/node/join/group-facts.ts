// What the lists of judged groups show about those groups. Groups go by their codes, and NOT_FOUND is one without judgments.
import type { Vector } from '../../columns/vector.js';
import { objectVector, pick } from '../../columns/vector.js';
import { KeyTable, NOT_FOUND } from '../../kernel/keys/table.js';
import { keyTexts } from '../../kernel/keys/text.js';

const VARIED = 0xffffffff;

/** The one value that a column has in each group's list. */
export class GroupValues {
  readonly #table = new KeyTable();
  /** By group: its value's code plus 1, or 0 while it has no row, or VARIED. */
  readonly #codes: Uint32Array;

  constructor(groups: number) {
    this.#codes = new Uint32Array(groups);
  }

  add(groups: Uint32Array, column: Vector): void {
    const [known, codes] = [this.#codes, this.#table.add(column)];
    for (let row = 0; row < groups.length; row++) {
      const group = groups[row];
      if (group !== NOT_FOUND && known[group] !== codes[row] + 1)
        known[group] = known[group] === 0 ? codes[row] + 1 : VARIED;
    }
  }

  /** The first of these groups with more than one value, or −1. */
  firstVaried(groups: Uint32Array): number {
    return groups.find((group) => this.#codes[group] === VARIED) ?? -1;
  }

  /** Each group's value, which is missing for one with no row. */
  column(groups: Uint32Array): Vector {
    const values = objectVector([null, ...keyTexts(this.#table.texts())]);
    return pick(
      values,
      groups.map((group) => this.#codes[group]),
    );
  }

  dispose(): void {
    this.#table.dispose();
  }
}

const [FAILED, PASSED] = [1, 2];

/**
 * How a condition fared in each group's list. One such as `country=DE` takes or leaves whole lists, and so chooses
 * groups. One such as `rank<=10` only shortens lists, and what it leaves out was not retrieved.
 */
export class GroupCondition {
  readonly #outcomes: Uint8Array;

  constructor(groups: number) {
    this.#outcomes = new Uint8Array(groups);
  }

  add(groups: Uint32Array, met: Uint8Array): void {
    for (let row = 0; row < groups.length; row++)
      if (groups[row] !== NOT_FOUND) this.#outcomes[groups[row]] |= met[row] === 1 ? PASSED : FAILED;
  }

  get splitsLists(): boolean {
    return this.#outcomes.includes(FAILED | PASSED);
  }

  get leavesOutLists(): boolean {
    return this.#outcomes.includes(FAILED);
  }

  passes(group: number): boolean {
    return this.#outcomes[group] === PASSED;
  }
}
