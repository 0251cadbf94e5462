// Means over `groups`, which skip the groups where they are undefined. A top-k metric is its mean over all orders of
// the tied rows, and without `k` it is of the whole list.

import { parseGroups } from '../../columns/parse/keys.js';
import type { NumberColumn } from '../../columns/types.js';
import type { Vector } from '../../columns/vector.js';
import { listMetrics } from '../../metrics/groups.js';
import { checkPresent } from '../../partial/read-rows.js';
import { finishAllGroups } from '../../read/families/groups.js';
import { keyedRows } from '../../state/keyed-rows.js';
import { fillStates } from '../calls/rows.js';
import { defineScalars, type OfLabels } from './define.js';

const fill = fillStates({ keyedRows }, (rows, { groups }) => {
  rows.groups = checkPresent(parseGroups(groups as Vector), 'groups');
});
const scalar = defineScalars(listMetrics, fill, finishAllGroups);

type OfLists = 'groups' | 'k' | 'positive' | 'relevantFrom';

/**
 * GAUC: Σ group weight × the group's AUC / Σ group weight, over the groups that hold both classes.
 * @example groupAuc([1, 0, 1, 0], [0.9, 0.6, 0.3, 0.5], { groups: ['a', 'a', 'b', 'b'] }); // → 0.5
 */
export const groupAuc = scalar<OfLabels | 'groups' | 'groupWeight', NumberColumn>('groupAuc');

/**
 * The mean of (relevant rows in a group's top k) / k.
 * @example groupPrecision([1, 0, 1], [0.9, 0.6, 0.3], { groups: ['q', 'q', 'q'], k: 2 }); // → 0.5
 */
export const groupPrecision = scalar<OfLists, NumberColumn>('groupPrecision');

/**
 * The mean of (relevant rows in a group's top k) / (its relevant rows).
 * @example groupRecall([1, 0, 1], [0.9, 0.6, 0.3], { groups: ['q', 'q', 'q'], k: 2 }); // → 0.5
 */
export const groupRecall = scalar<OfLists, NumberColumn>('groupRecall');

/**
 * The mean of Σ gain / log₂(place + 1) over a group's top k, over the same for its best order.
 * @example ndcg([2, 0, 1], [0.3, 0.9, 0.1], { groups: ['q', 'q', 'q'], k: 2 }); // → 0.4796
 */
export const ndcg = scalar<OfLists | 'gain', NumberColumn>('ndcg');

/**
 * The mean of Σ (precision at each relevant row in a group's top k) / (its relevant rows).
 * @example meanAveragePrecision([1, 0, 1], [0.9, 0.6, 0.3], { groups: ['q', 'q', 'q'] }); // → 0.8333
 */
export const meanAveragePrecision = scalar<OfLists, NumberColumn>('meanAveragePrecision');

/**
 * The mean of 1 / (the place of a group's first relevant row), or 0 if that is past k.
 * @example mrr([0, 1, 1], [0.9, 0.6, 0.3], { groups: ['q', 'q', 'q'] }); // → 0.5
 */
export const mrr = scalar<OfLists, NumberColumn>('mrr');

/**
 * The share of the groups with a relevant row in their top k.
 * @example hitRate([0, 1, 1, 0], [0.9, 0.6, 0.8, 0.3], { groups: ['a', 'a', 'b', 'b'], k: 1 }); // → 0.5
 */
export const hitRate = scalar<OfLists, NumberColumn>('hitRate');
