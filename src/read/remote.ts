import { type Cube, type CubeRows, sumCubes } from '../kernel/segments.js';
import { runGroupTask } from '../metrics/group-tasks.js';
import { readSentRange } from './families/order.js';
import { testPair } from './paired.js';

/** What a task may ask of another thread, by name. Each takes and gives plain data. */
export const REMOTE = {
  order: readSentRange,
  groups: runGroupTask,
  *cubes({ pieces, cubes, strata }: { pieces: CubeRows[]; cubes: Cube[]; strata: number }) {
    yield 0;
    return sumCubes(pieces, cubes, strata);
  },
  paired: testPair,
};
