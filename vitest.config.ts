import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{apps,packages}/*/src/**/*.test.ts', 'e2e/**/*.test.ts'],
    globalSetup: 'vitest.setup.ts',
    // Tests start real daemons, sandboxes and agent CLIs.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // They also wait a lot, so a small machine is kept busier by more workers than it has cores.
    maxWorkers: Math.max(4, availableParallelism() - 1),
  },
});
