import type { ReadProjectFile } from '@ralphd/contracts';
import { cargoCommands } from './cargo.ts';
import { goCommands } from './go.ts';
import { makeChecks } from './make.ts';
import { nodeCommands } from './node.ts';
import type { ProjectCommands } from './project-commands.ts';
import { cleanReader } from './project-files.ts';
import { pythonCommands } from './python.ts';

const ecosystems = [nodeCommands, cargoCommands, goCommands, pythonCommands];

/** The checks, set-up and dev command of one version of a project. It does no I/O but `readFile`. */
export async function discoverCommands(readFile: ReadProjectFile): Promise<ProjectCommands> {
  const read = cleanReader(readFile);
  const found = await Promise.all(ecosystems.map((discover) => discover(read)));
  const own = found.flatMap(({ checks }) => checks);
  const checks = [...own, ...(await makeChecks(read, own))];
  const setups = found.flatMap(({ setup }) => setup ?? []);
  const command = setups.map((setup) => setup.command).join(' && ');
  return {
    checks: checks.toSorted((a, b) => Number(b.formats) - Number(a.formats)),
    setup: command ? { command, inputs: setups.flatMap(({ inputs }) => inputs) } : null,
    dev: found.find(({ dev }) => dev)?.dev ?? null,
  };
}
