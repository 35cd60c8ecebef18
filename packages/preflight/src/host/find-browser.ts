import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '@ralphd/contracts';
import { findProgram, homeFolder, subfolders } from './files.ts';

const programs = [
  'google-chrome-stable',
  'google-chrome',
  'chromium',
  'chromium-browser',
  'microsoft-edge-stable',
  'microsoft-edge',
];
const linuxInstalls = ['/opt/google/chrome/chrome', '/opt/microsoft/msedge/msedge'];
const macApp = (name: string): string => `${name}.app/Contents/MacOS/${name}`;
const macApps = ['Google Chrome', 'Chromium', 'Microsoft Edge'].map(macApp);
const playwrightPrograms = [
  'chrome',
  'chrome-headless-shell',
  'headless_shell',
  ...['Chromium', 'Google Chrome for Testing'].map(macApp),
];

/** The path of Chrome, Edge or Chromium. A `configured` one that is missing gives null, never another browser. */
export function findBrowser(env: Environment, configured?: string): string | null {
  const home = homeFolder(env);
  if (configured) return findProgram(configured.replace(/^~(?=\/)/, home), env);
  const applications = ['/Applications', join(home, 'Applications')];
  const installs = [...linuxInstalls, ...applications.flatMap((folder) => macApps.map((app) => join(folder, app)))];
  const found = [...programs, ...installs, ...playwrightBrowsers(env)].flatMap((name) => findProgram(name, env) ?? []);
  // A snap brings a sandbox of its own, which can't start inside another.
  const isSnap = (path: string): boolean =>
    path.startsWith('/snap/') || (path.endsWith('/chromium-browser') && existsSync('/snap/bin/chromium'));
  return found.find((path) => !isSnap(path)) ?? null;
}

function playwrightBrowsers(env: Environment): string[] {
  const home = homeFolder(env);
  const caches = [env.XDG_CACHE_HOME ?? join(home, '.cache'), join(home, 'Library/Caches')];
  return [env.PLAYWRIGHT_BROWSERS_PATH ?? [], caches.map((cache) => join(cache, 'ms-playwright'))]
    .flat()
    .flatMap((cache) => subfolders(cache, /^chromium/).sort((a, b) => b.localeCompare(a, 'en', { numeric: true })))
    .flatMap((build) => subfolders(build, /^chrome-/))
    .flatMap((folder) => playwrightPrograms.map((program) => join(folder, program)));
}
