import { defineConfig } from 'vitest/config';

// Tests run the built package, as users do: workers and the command can only load built JS.
export default defineConfig({
  test: { include: ['test/**/*.test.js'], testTimeout: 120_000, server: { deps: { external: [/\/dist\//] } } },
});
