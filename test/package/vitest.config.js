import { defineConfig } from 'vitest/config';

// Apart from `npm test`: it builds the package twice, and needs the registry.
export default defineConfig({
  test: { include: ['test/package/installed.js'], testTimeout: 120_000, hookTimeout: 600_000 },
});
