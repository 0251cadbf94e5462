import type { Cube, CubeRows } from '../kernel/segments.js';
import { sumCubes } from '../kernel/segments.js';
import { runGroupTask } from '../metrics/groups/index.js';
import { readSentSlices } from './families/order-slices.js';
import { testPair } from './paired.js';

/** What a task may ask of another thread, by name. Each takes and gives plain data. */
export const REMOTE = {
  order: readSentSlices,
  groups: runGroupTask,
  *cubes({ pieces, cubes, strata }: { pieces: CubeRows[]; cubes: Cube[]; strata: number }) {
    yield 0;
    return sumCubes(pieces, cubes, strata);
  },
  paired: testPair,
};
