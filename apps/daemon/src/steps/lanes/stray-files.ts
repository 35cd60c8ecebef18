import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Settings } from '@ralphd/contracts';
import { difference } from 'es-toolkit';
import { execa } from 'execa';
import type { LoopLane } from '../../workplace/loop-lane.ts';

// An ignored file never lands, so a check that needs one is red on a clean checkout. Checks see only what set-up made.

/** Tools tell for themselves when these are stale, and without them every check would be a cold build. */
const caches = /^(?:target|__pycache__|_build|\.(?:build|next|nx|turbo|gradle|tox|nox|zig-cache|\w*cache))$/;

const dependencies = /^(?:node_modules|\.?venv|vendor|deps|Pods)$/;

export interface Strays {
  /** From the repository's root. */
  paths: string[];
  putBack(): Promise<void>;
}

/** Takes the stray files out of the lane. Dependencies that were changed by hand go too, and set-up must run again. */
export async function setStraysAside(lane: LoopLane, { setup }: Settings, spared: string[] = []): Promise<Strays> {
  const made = madeBySetup(lane);
  const paths: string[] = [];
  for (const entry of difference(await lane.ignored(), spared)) {
    const name = entry.endsWith('/') ? basename(entry) : '';
    const isInstalled = dependencies.test(name);
    // Where set-up is turned off, only the agent can install anything.
    if (caches.test(name) || (isInstalled && setup === false)) continue;
    if (!made.has(entry) || (isInstalled && (await changedSinceSetup(lane, entry)))) paths.push(entry);
  }
  if (paths.some((path) => made.has(path))) await lane.forgetSetup();
  return { paths, putBack: paths.length > 0 ? await lane.files.setAside(paths) : async () => {} };
}

/** Call it before set-up runs, and what it returns afterwards. */
export async function watchSetup(lane: LoopLane): Promise<() => Promise<void>> {
  const made = madeBySetup(lane);
  const before = new Set(await lane.files.ignored());
  return async () => {
    const isSetups = (entry: string): boolean =>
      made.has(entry) || !before.has(entry) || dependencies.test(basename(entry));
    writeFileSync(recordOf(lane), (await lane.files.ignored()).filter(isSetups).join('\0'));
  };
}

function recordOf(lane: LoopLane): string {
  return `${lane.setupStamp}-files`;
}

function madeBySetup(lane: LoopLane): Set<string> {
  return new Set(existsSync(recordOf(lane)) ? readFileSync(recordOf(lane), 'utf8').split('\0') : []);
}

/** Tools keep their caches among the dependencies, in hidden folders. */
async function changedSinceSetup(lane: LoopLane, entry: string): Promise<boolean> {
  const isCache = '( -name __pycache__ -o -name .?* ! -name .bin ! -name .pnpm ! -name .venv )'.split(' ');
  const isNewer = ['!', '-type', 'd', '-newer', recordOf(lane)];
  const folder = join(lane.box.lane, entry.slice(0, -1));
  const found = await execa('find', [folder, ...isCache, '-prune', '-o', ...isNewer, '-print', '-quit'], {
    reject: false,
  });
  return found.stdout !== '';
}
