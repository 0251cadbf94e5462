import type { PairedRows } from '../kernel/order/places.js';
import { type Cube, type CubeRows, sumCubes } from '../kernel/segments.js';
import { runGroupTask } from '../metrics/groups/index.js';
import { pairedTest } from '../uncertainty/delong.js';
import { readBundle } from './families/order-bundle.js';

/** What a task may ask of another thread, by name. Each takes and gives plain data. */
export const REMOTE = {
  order: readBundle,
  groups: runGroupTask,
  *cubes({ pieces, cubes, strata }: { pieces: CubeRows[]; cubes: Cube[]; strata: number }) {
    yield 0;
    return sumCubes(pieces, cubes, strata);
  },
  paired: ({ rows, level }: { rows: PairedRows; level: number }) => pairedTest(rows, level),
};
