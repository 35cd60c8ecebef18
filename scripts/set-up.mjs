// Makes a fresh clone ready to run: system packages, dependencies, the build. It does only what is missing.
// Usage: node scripts/set-up.mjs [--strict], where --strict makes a missing system package an error.
import { createInterface } from 'node:readline/promises';
import { parseArgs } from 'node:util';
import { buildIfStale, installIfStale, run } from './checkout.mjs';
import { installCommand, missingPackages } from './system-packages.mjs';

async function mayRun(command) {
  if (process.getuid() === 0) return true;
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`Run this now?\n  ${command}\n[y/N] `).catch(() => '');
  terminal.close();
  return /^y/i.test(answer.trim());
}

/** Returns whether all of them are there now. */
async function installSystemPackages() {
  const missing = missingPackages();
  if (missing.length === 0) return true;
  console.error(`The sandbox and the page checks need system packages that are missing: ${missing.join(', ')}.`);
  const command = installCommand(missing);
  if (command && (await mayRun(command))) {
    run('sh', '-c', command);
    return true;
  }
  console.error(command ? `To install them, run: ${command}` : 'Install them with your package manager.');
  return false;
}

const { values } = parseArgs({ options: { strict: { type: 'boolean' } } });
if (!(await installSystemPackages()) && values.strict) process.exit(1);
installIfStale();
buildIfStale();
