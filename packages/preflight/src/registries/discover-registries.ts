import { createHash } from 'node:crypto';
import { isAbsolute } from 'node:path';
import { type Access, combineAccess, type Environment } from '@ralphd/contracts';
import { existingFiles } from '../commands/project-files.ts';
import { webHosts, withoutLogin } from '../host/addresses.ts';
import { checkoutReader, readUpwards } from '../host/files.ts';
import { cargoRegistries } from './cargo.ts';
import { goRegistries } from './go.ts';
import { nodeRegistries } from './node.ts';
import { pythonRegistries } from './python.ts';
import type { Registries, RegistrySource } from './registry-source.ts';

const sources = [nodeRegistries, pythonRegistries, cargoRegistries, goRegistries];
const steersTools = /^(HOME|PATH|XDG_.*|(p?npm_config|YARN|BUN|COREPACK|NODE|PIP|PYENV|UV|CARGO)_.*|GO[A-Z]+)$/i;
const answers = new Map<string, Promise<Registries>>();

/** What lets the user's package managers work in the sandbox as they do outside it, without their logins. */
export async function discoverRegistries(projectDir: string, env: Environment): Promise<Partial<Access>> {
  const present = await existingFiles(
    checkoutReader(projectDir),
    sources.flatMap(({ markers }) => markers),
  );
  const used = sources.filter(({ markers }) => markers.some((marker) => present.includes(marker)));
  const parts = (used.length > 0 ? used : sources).map(async (source) => {
    const overriding = await Promise.all(
      (source.yieldsTo ?? []).map(async ({ file, setting, variables }) =>
        setting.test(await readUpwards(projectDir, file)) ? variables : [],
      ),
    );
    return toAccess(await askOnce(source, env), overriding.flat());
  });
  return combineAccess(...(await Promise.all(parts)));
}

export function askOnce(source: RegistrySource, env: Environment): Promise<Registries> {
  const relevant = Object.entries(env).filter(([name]) => steersTools.test(name));
  const key = createHash('sha256')
    .update(JSON.stringify([source.markers, relevant.sort()]))
    .digest('hex');
  const answer =
    answers.get(key) ??
    source.ask(env).then((registries) => {
      // A tool that was missing or slow is asked again next time.
      if (registries.addresses.length === 0) answers.delete(key);
      return registries;
    });
  answers.set(key, answer);
  return answer;
}

function toAccess({ addresses, env, caFile = '' }: Registries, unset: string[]): Partial<Access> {
  const variables = Object.entries(env).flatMap(([name, value]) =>
    value && !unset.includes(name) ? [[name, withoutLogin(value)]] : [],
  );
  return {
    hosts: webHosts(addresses),
    env: Object.fromEntries(variables),
    readable: [caFile, ...addresses.map((address) => address.replace(/^file:\/\//, ''))].filter((path) =>
      isAbsolute(path),
    ),
  };
}
