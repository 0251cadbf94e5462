import { defineConfig } from 'vitest/config';

// Apart from `npm test`: it needs the registry, Node 22 and PostgreSQL.
export default defineConfig({
  test: {
    include: ['test/sources/{frames,postgres}.js'],
    testTimeout: 60_000,
    hookTimeout: 300_000,
    server: { deps: { external: [/\/dist\//] } },
  },
});
