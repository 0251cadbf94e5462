// A file of its own, since a process asks for its machine's memory only once.
import { expect, test, vi } from 'vitest';
import { threadCount } from '../../dist/node/pool/threads.js';

test("the default number of threads fits a container's memory", () => {
  vi.spyOn(process, 'constrainedMemory').mockReturnValue(512 * 2 ** 20);
  expect([threadCount({}), threadCount({ threads: 4 })]).toEqual([1, 4]);
});
