import { defineConfig } from 'vitest/config';

/** These look at what a process keeps between calls: its pools, its warnings, its memory and what it has asked the system. */
const NEED_OWN_PROCESS = [
  'test/run/memory.test.js',
  'test/node/machine.test.js',
  'test/node/pool/*.test.js',
  'test/partial/{damage,spill}.test.js',
];

const test = {
  testTimeout: 120_000,
  // The default leaves one core idle, which is half of a small machine.
  maxWorkers: '100%',
  // No test uses the network, and loading certificates would slow each of the hundreds of commands that they start.
  env: { NODE_EXTRA_CA_CERTS: '' },
  // Tests run the built package, as users do: workers and the command can only load built JS.
  server: { deps: { external: [/\/dist\//] } },
};

// Loading and compiling the package again for each file would add about a tenth to the time.
const sharing = { include: ['test/**/*.test.js'], exclude: NEED_OWN_PROCESS, isolate: false };

export default defineConfig({
  test: {
    projects: [
      { test: { ...test, ...sharing, name: 'shared', setupFiles: 'test/fresh-helpers.js' } },
      { test: { ...test, name: 'alone', include: NEED_OWN_PROCESS } },
    ],
  },
});
