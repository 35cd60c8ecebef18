// Brings a checkout up to date. This runs before anything is installed, so it imports only Node's own modules.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, sourcesHash, stampName } from './sources.mjs';

/** Runs a step, and exits if it fails. Its output goes to stderr, since `npm pack` gives its answer on stdout. */
export function run(program, ...args) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: ['inherit', 2, 2] });
  if (status === 0) return;
  console.error(`\`${[program, ...args].join(' ')}\` failed. ${error?.message ?? 'The cause is above.'}`);
  process.exit(1);
}

/** Runs npm on this checkout, even from inside a global install, whose settings it would inherit. */
export function npm(...args) {
  const here = ['--global=false', '--location=project', '--prefix', root, '--install-links=false', '--dry-run=false'];
  run('npm', ...args, ...here, '--include=dev', '--no-audit', '--no-fund');
}

export function installIfStale() {
  const record = join(root, 'node_modules/.package-lock.json');
  if (!existsSync(record)) return npm('ci');
  const packagesIn = (path) => JSON.parse(readFileSync(path, 'utf8')).packages;
  const installed = packagesIn(record);
  const isMissing = ([path, wanted]) => path !== '' && !wanted.optional && installed[path]?.version !== wanted.version;
  if (Object.entries(packagesIn(join(root, 'package-lock.json'))).some(isMissing)) npm('install', '--no-save');
  // The addon is built for one version of Node.
  const opened = spawnSync(process.execPath, ['-e', "require('better-sqlite3')(':memory:')"], { cwd: root });
  if (opened.status !== 0) npm('rebuild', 'better-sqlite3');
}

export function buildIfStale() {
  const stamp = join(root, 'dist', stampName);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === sourcesHash()) return;
  run(process.execPath, 'scripts/build.mjs');
}
