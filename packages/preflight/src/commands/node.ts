import type { ReadProjectFile } from '@ralphd/contracts';
import { devCommand } from './dev-server.ts';
import { parseManifest } from './manifest.ts';
import { findPackageManager, installCommand } from './package-manager.ts';
import { check, noCommands, type ProjectCommands } from './project-commands.ts';
import { scriptChecks } from './script-checks.ts';

export async function nodeCommands(read: ReadProjectFile): Promise<ProjectCommands> {
  const text = await read('package.json');
  if (text === null) return noCommands;
  const manifest = parseManifest(text);
  // A broken manifest must fail, not pass for a project with no checks.
  if (!manifest) return { ...noCommands, checks: [check('package.json', `node -e "require('./package.json')"`)] };
  const manager = await findPackageManager(read, manifest);
  return {
    checks: scriptChecks(manifest.scripts, manager),
    setup: await installCommand(read, manifest, manager),
    dev: await devCommand(read, manifest, manager),
  };
}
