import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const isMac = process.platform === 'darwin';

const browsers = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'microsoft-edge'];
const macBrowsers = ['Chromium', 'Google Chrome', 'Microsoft Edge'].map(
  (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
);

/** Each package by the program that it brings. macOS has a sandbox of its own. */
const programs = { git: 'git', rg: 'ripgrep', ...(isMac ? {} : { bwrap: 'bubblewrap', socat: 'socat' }) };

const installers = {
  'apt-get': (names) =>
    `apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ${names}`,
  dnf: (names) => `dnf install -y ${names}`,
  pacman: (names) => `pacman -S --needed --noconfirm ${names}`,
  brew: (names) => `brew install ${names}`,
};

function onPath(program) {
  const paths = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, program));
  return paths.find((path) => existsSync(path));
}

export function findBrowser() {
  return browsers.map(onPath).find(Boolean) ?? macBrowsers.find((path) => existsSync(path));
}

export function missingPackages() {
  const missing = Object.keys(programs).flatMap((program) => (onPath(program) ? [] : programs[program]));
  return findBrowser() ? missing : [...missing, isMac ? 'google-chrome' : 'chromium'];
}

/** The shell command that installs these packages here, or undefined with no known package manager. */
export function installCommand(packages) {
  const installer = Object.keys(installers).find(onPath);
  if (!installer) return undefined;
  const command = installers[installer](packages.join(' '));
  return installer === 'brew' || process.getuid() === 0 ? command : `sudo sh -c '${command}'`;
}
