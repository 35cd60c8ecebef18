import { build } from 'esbuild';
import { root } from './sources.mjs';

/** Zod's `z` holds its messages in some fifty languages, which is half of its size and can't be shaken out. */
const englishZod = {
  name: 'english-zod',
  setup: ({ onLoad }) =>
    onLoad({ filter: /[\\/]zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    })),
};

/** Fastify loads these only for what the daemon never asks of it: JSON Schema, `inject` and a logger. */
const unusedByFastify = ['@fastify/ajv-compiler', '@fastify/fast-json-stringify-compiler', 'light-my-request', 'pino'];

/** Bundles for Node. Only the root package's own dependencies stay outside, so the lock file's pins reach users. */
export function bundle({ external = [], ...options }) {
  return build({
    absWorkingDir: root,
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'node20.19',
    external: ['better-sqlite3', 'playwright-core', ...unusedByFastify, ...external],
    // Its default entry hides its imports from bundlers, and fails only when it runs.
    alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
    // Bundled CommonJS expects these and `require`.
    define: { __filename: 'import.meta.filename', __dirname: 'import.meta.dirname' },
    banner: {
      js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
    },
    // Node keeps a script's text in memory. Names stay, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    legalComments: 'eof',
    plugins: [englishZod],
    logLevel: 'warning',
    ...options,
  });
}
