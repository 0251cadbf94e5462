import { startsOfCodes } from '../columns/codes.js';
import { KeyTable } from '../columns/key-table.js';
import { countRows } from '../kernel/layout.js';
import { PairSorter } from '../kernel/pairs.js';
import { withSorter } from '../kernel/sorter.js';
import type { GroupRows, Tally } from '../partial/partial.js';
import { addSum, type Sums, sumOf } from '../partial/sums.js';
import type { Work } from '../work.js';
import { Group } from './group.js';
import type { GroupMetric, Outcome, Request } from './metric.js';

/** Groups that are summed plainly, and between pauses. */
const BLOCK_GROUPS = 1024;

/** A slice may hold few of the job's groups. It then gets codes of its own, so that its cost follows its size. */
function codesOf(chunks: readonly GroupRows[], keyCount: number): { codes: Uint32Array[]; count: number } {
  if (countRows(chunks) >= keyCount) return { codes: chunks.map(({ groups }) => groups), count: keyCount };
  const table = new KeyTable();
  const codes = chunks.map(({ groups }) => groups.map((code) => table.ofInteger(code)));
  return { codes, count: table.list.count };
}

function scatter(
  { scores, grades, weights }: GroupRows,
  codes: Uint32Array,
  next: Uint32Array,
  pairs: Float64Array,
): void {
  // Bytes are binary labels.
  const binary = grades.BYTES_PER_ELEMENT === 1;
  for (let row = 0; row < codes.length; row++) {
    const at = 2 * next[codes[row]]++;
    pairs[at] = scores[row];
    pairs[at + 1] = binary ? (2 * grades[row] - 1) * (weights ? weights[row] : 1) : grades[row];
  }
}

/** One metric's weighted mean over groups. */
class GroupMean {
  readonly #request: Request<GroupMetric>;
  readonly #sums: Sums = new Map();
  #value = 0;
  #weight = 0;
  #groups = 0;
  #skipped = 0;

  constructor(request: Request<GroupMetric>) {
    this.#request = request;
  }

  add(group: Group): void {
    const { metric } = this.#request;
    const value = metric.score(group, this.#request);
    if (Number.isNaN(value)) {
      this.#skipped++;
    } else {
      const weight = metric.weigh?.(group, this.#request) ?? 1;
      this.#value += weight * value;
      this.#weight += weight;
    }
    if (++this.#groups % BLOCK_GROUPS === 0) this.#carry();
  }

  #carry(): void {
    addSum(this.#sums, 'value', this.#value);
    addSum(this.#sums, 'weight', this.#weight);
    this.#value = 0;
    this.#weight = 0;
  }

  outcome(): Outcome {
    this.#carry();
    const value = sumOf(this.#sums, 'value') / sumOf(this.#sums, 'weight');
    const count = this.#skipped;
    const skipped = `skipped ${count} of ${this.#groups} groups, which have ${this.#request.metric.skips}`;
    const message = count === this.#groups ? `undefined: ${skipped}` : skipped;
    return count === 0 ? { value } : { value, note: { code: 'GROUPS_SKIPPED', message, count } };
  }
}

/** Puts a tally's rows in group order with one counting sort, and reads every per-group metric in one pass. */
export function groupMeans(
  { groups: chunks, sums }: Tally,
  keyCount: number,
  requests: Request<GroupMetric>[],
): Work<Outcome[]> {
  return withSorter(function* (sorter) {
    const { codes, count } = codesOf(chunks, keyCount);
    const starts = startsOfCodes(codes, count);
    const next = starts.slice();
    const pairs = new Float64Array(2 * starts[count]);
    for (const [index, chunk] of chunks.entries()) {
      scatter(chunk, codes[index], next, pairs);
      yield chunk.scores.length;
    }
    const group = new Group(new PairSorter(sorter), pairs, sumOf(sums, 'weight'));
    const means = requests.map((request) => new GroupMean(request));
    for (let from = 0; from < count; from += BLOCK_GROUPS) {
      const to = Math.min(count, from + BLOCK_GROUPS);
      addGroups(means, group, starts.subarray(from, to + 1));
      yield starts[to] - starts[from];
    }
    return means.map((mean) => mean.outcome());
  });
}

function addGroups(means: GroupMean[], group: Group, starts: Uint32Array): void {
  for (let code = 0; code + 1 < starts.length; code++) {
    if (starts[code + 1] === starts[code]) continue;
    group.moveTo(starts[code], starts[code + 1] - starts[code]);
    for (let index = 0; index < means.length; index++) means[index].add(group);
  }
}
