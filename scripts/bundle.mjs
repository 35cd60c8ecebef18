import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

/** Bundles for Node. Only the root package's own dependencies stay outside, so the lock file's pins reach users. */
export function bundle(options) {
  return build({
    absWorkingDir: fileURLToPath(new URL('..', import.meta.url)),
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'node20.19',
    external: ['better-sqlite3', 'playwright-core'],
    // Its default entry hides its imports from bundlers, and fails only when it runs.
    alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
    banner: {
      js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
    },
    logLevel: 'warning',
    ...options,
  });
}
