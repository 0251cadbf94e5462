import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    testTimeout: 120_000,
    // The default leaves one core idle, which is half of a small machine.
    maxWorkers: '100%',
    // No test uses the network, and loading certificates would slow each of the hundreds of commands that they start.
    env: { NODE_EXTRA_CA_CERTS: '' },
    // Tests run the built package, as users do: workers and the command can only load built JS.
    server: { deps: { external: [/\/dist\//] } },
  },
});
