import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{apps,packages}/*/src/**/*.test.ts', 'e2e/**/*.test.ts'],
    globalSetup: 'vitest.setup.ts',
    // Tests start real daemons, sandboxes and agent CLIs.
    testTimeout: 90_000,
    hookTimeout: 90_000,
  },
});
