// Builds the package into dist/. Usage: node scripts/build.mjs [--no-dashboard] [--out DIR]
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { bundle } from './bundle.mjs';
import { root, sourcesHash, stampName } from './sources.mjs';

const programs = { cli: 'apps/cli/src/main.ts', daemon: 'apps/daemon/src/main.ts' };

/** These run inside the sandbox, which is shown one file, so they share no chunks. */
const sandboxed = {
  'sandbox-host': 'packages/sandbox/src/sandbox-host.ts',
  'sdk-runner': 'packages/agents/src/sdk-runner.ts',
  'page-check': 'apps/daemon/src/pages/page-check.ts',
};

function buildDashboard(destination) {
  const cwd = join(root, 'apps/dashboard');
  const next = createRequire(join(cwd, 'package.json')).resolve('next/dist/bin/next');
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: '1' };
  // To stderr, since `npm pack` prints the tarball's name on stdout.
  execFileSync(process.execPath, [next, 'build'], { cwd, env, stdio: ['ignore', 2, 2] });
  cpSync(join(cwd, 'out'), destination, { recursive: true });
}

/**
 * Renames each file into place, chunks first, so that a running daemon never reads half a file or an entry
 * whose chunks are missing. Chunks of earlier builds stay, as it may yet import them.
 */
function publish(staging, out) {
  const files = readdirSync(staging, { recursive: true }).filter((path) => statSync(join(staging, path)).isFile());
  const isChunk = (path) => path.startsWith('chunk-') || path.startsWith('web/_next/');
  for (const path of files.sort((a, b) => isChunk(b) - isChunk(a))) {
    mkdirSync(dirname(join(out, path)), { recursive: true });
    renameSync(join(staging, path), join(out, path));
  }
}

const { values } = parseArgs({ options: { 'no-dashboard': { type: 'boolean' }, out: { type: 'string' } } });
const out = resolve(values.out ?? join(root, 'dist'));
const builtFrom = values['no-dashboard'] ? 'partial' : sourcesHash();
mkdirSync(out, { recursive: true });
const staging = mkdtempSync(join(out, '.staging-'));
try {
  await Promise.all([
    // Chunks lie beside their entries, so `import.meta.url` names the same folder in any module.
    // Each program has its own, so that the command line never loads what only the daemon needs.
    ...Object.entries(programs).map(([name, entry]) =>
      bundle({ entryPoints: { [name]: entry }, outdir: staging, splitting: true, chunkNames: `chunk-${name}-[hash]` }),
    ),
    bundle({ entryPoints: sandboxed, outdir: staging }),
  ]);
  if (!values['no-dashboard']) buildDashboard(join(staging, 'web'));
  publish(staging, out);
  writeFileSync(join(out, stampName), builtFrom);
} finally {
  rmSync(staging, { recursive: true, force: true });
}
