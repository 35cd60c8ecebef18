// Runs e2e/showcase/main.ts, with this script's arguments.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundle } from './bundle.mjs';
import { root } from './sources.mjs';
import { findBrowser } from './system-packages.mjs';

const outfile = join(root, 'node_modules/.cache/ralphd/showcase.mjs');
await bundle({ entryPoints: ['e2e/showcase/main.ts'], outfile, external: ['esbuild', '@playwright/test'] });
const { takeScreenshots } = await import(pathToFileURL(outfile).href);
await takeScreenshots({ browser: findBrowser(), readme: join(root, 'docs/images'), everything: process.argv[2] });
