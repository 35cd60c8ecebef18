import { defineConfig } from '@playwright/test';
import { findBrowser } from './scripts/system-packages.mjs';

export default defineConfig({
  testDir: 'e2e',
  testMatch: '**/*.spec.ts',
  globalSetup: './vitest.setup.ts',
  forbidOnly: Boolean(process.env.CI),
  // Each test runs a daemon, its agents and a browser.
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
  use: {
    actionTimeout: 30_000,
    // A trace would slow every test; run a failing one again with `--trace on`.
    screenshot: 'only-on-failure',
    launchOptions: { executablePath: findBrowser() },
  },
});
