import { tmpdir } from 'node:os';
import { getHeapStatistics } from 'node:v8';
import type { Room } from '../partial/storage.js';
import type { Platform } from '../read/platform.js';
import { collectPast, defaultMemoryLimit } from './memory.js';
import { Pool } from './pool/pool.js';
import { useFastSharedCopy } from './pool/share.js';
import { openWorkers } from './pool/threads.js';
import { NamelessFile } from './store/spill.js';

useFastSharedCopy();

let room: Room | undefined;

export const NODE: Platform = {
  room() {
    room ??= {
      memory: defaultMemoryLimit(),
      heap: getHeapStatistics().heap_size_limit / 2,
      collectPast,
      dismissWorkers: Pool.closeIdle,
      openSpillFile: (folder) => new NamelessFile(folder ?? tmpdir()),
    };
    return room;
  },
  workers: openWorkers,
};
