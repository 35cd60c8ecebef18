// npm runs this after an install in a checkout, before a pack, and twice in an install from a git URL.
import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, unlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buildIfStale, npm } from './checkout.mjs';
import { root } from './sources.mjs';

/**
 * To prepare a git dependency, npm runs an inner install that inherits `--global`. That turns the destination into a
 * link to the temporary clone, and discards the dependencies already unpacked there. So this puts an empty folder
 * back, and has the dependencies packed along. scripts/check-package.mjs shows that it still works.
 */
function repairGlobalGitInstall() {
  const { npm_config_global, npm_config_global_prefix, _PACOTE_NO_PREPARE_: isInnerInstall } = process.env;
  if (npm_config_global !== 'true' || isInnerInstall || !basename(root).startsWith('git-clone')) return;
  const destination = join(npm_config_global_prefix, 'lib/node_modules/ralphd');
  const isLink = existsSync(destination) && lstatSync(destination).isSymbolicLink();
  if (!isLink || realpathSync(destination) !== realpathSync(root)) return;
  unlinkSync(destination);
  mkdirSync(destination);
  const path = join(root, 'package.json');
  const manifest = JSON.parse(readFileSync(path, 'utf8'));
  writeFileSync(path, JSON.stringify({ ...manifest, bundleDependencies: Object.keys(manifest.dependencies) }, null, 2));
}

// A global install brings no development dependencies.
if (!existsSync(join(root, 'node_modules/esbuild'))) npm('ci', '--ignore-scripts');
buildIfStale();
repairGlobalGitInstall();
