import type { Definition, Request } from '../../metrics/metric.js';
import type { Family } from '../view.js';
import { decisionsFamily } from './decisions.js';
import { groupsFamily } from './groups.js';
import { orderFamily } from './order.js';
import { rowsFamily } from './rows.js';
import { sumsFamily } from './sums.js';

/** In the order in which their tasks start. */
export const FAMILIES = {
  groups: groupsFamily,
  order: orderFamily,
  rows: rowsFamily,
  sums: sumsFamily,
  decisions: decisionsFamily,
} satisfies { [Name in Definition['family']]: Family<Extract<Definition, { family: Name }>> };

export function familyOf({ metric }: Request): Family {
  return FAMILIES[metric.family] as Family;
}
