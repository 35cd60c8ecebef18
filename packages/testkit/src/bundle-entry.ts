import { join } from 'node:path';
import { build } from 'esbuild';
import { scratchFolder } from './scratch.ts';

/** Bundles a script that runs in a process of its own, as the build does, and returns the bundle's path. */
export async function bundleEntry(entry: string): Promise<string> {
  const outfile = join(scratchFolder(), 'entry.mjs');
  await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    banner: {
      js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
    },
  });
  return outfile;
}
