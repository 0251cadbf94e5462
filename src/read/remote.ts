import type { PairedRows } from '../kernel/order/places.js';
import { runGroupTask } from '../metrics/groups/index.js';
import { pairedTest } from '../uncertainty/delong.js';
import { readBundle } from './families/order-bundle.js';

/** What a task may ask of another thread, by name. Each takes and gives plain data. */
export const REMOTE = {
  order: readBundle,
  groups: runGroupTask,
  paired: ({ rows, level }: { rows: PairedRows; level: number }) => pairedTest(rows, level),
};
