import { PairSorter } from '../kernel/sort/pairs.js';
import { type Sorter, withSorter } from '../kernel/sort/sorter.js';
import { type GroupBlock, groupBlocks } from '../partial/group-blocks.js';
import type { Tally } from '../partial/partial.js';
import { addSum, type Sums, sumOf } from '../partial/sums.js';
import type { Work } from '../work.js';
import { Group } from './group.js';
import type { GroupMetric, Outcome, Request } from './metric.js';

/** Groups that are summed plainly. */
const BLOCK_GROUPS = 1024;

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

/** Reads every per-group metric of a tally in one pass over its groups. */
export function groupMeans(tally: Tally, keyCount: number, requests: Request<GroupMetric>[]): Work<Outcome[]> {
  return withSorter((sorter) => readGroups(sorter, tally, keyCount, requests));
}

function* readGroups(
  sorter: Sorter,
  { groups: chunks, sums }: Tally,
  keyCount: number,
  requests: Request<GroupMetric>[],
): Work<Outcome[]> {
  const group = new Group(new PairSorter(sorter), sumOf(sums, 'weight'));
  const means = requests.map((request) => new GroupMean(request));
  for (const block of groupBlocks(chunks, keyCount))
    yield typeof block === 'number' ? block : addGroups(means, group, block);
  return means.map((mean) => mean.outcome());
}

/** Returns the block's rows. */
function addGroups(means: GroupMean[], group: Group, { pairs, starts }: GroupBlock): number {
  for (let code = 0; code + 1 < starts.length; code++) {
    if (starts[code + 1] === starts[code]) continue;
    group.moveTo(pairs, starts[code], starts[code + 1] - starts[code]);
    for (let index = 0; index < means.length; index++) means[index].add(group);
  }
  return starts[starts.length - 1];
}
