import { fileURLToPath } from 'node:url';

/** Where the benchmarks keep what they install and write, from one run to the next. */
export const cachePath = (name) => fileURLToPath(new URL(`../../.cache/bench/${name}`, import.meta.url));
