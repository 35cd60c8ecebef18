// Runs bench/main.ts, with this script's arguments.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundle } from './bundle.mjs';
import { root } from './sources.mjs';

// Beside its source, so that paths from `import.meta.url` hold.
const outfile = join(root, 'bench/main.bundle.mjs');
await bundle({ entryPoints: ['bench/main.ts'], outfile, external: ['esbuild'] });
await import(pathToFileURL(outfile).href);
