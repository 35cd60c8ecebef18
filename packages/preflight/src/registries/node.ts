import { join } from 'node:path';
import type { Environment } from '@ralphd/contracts';
import { parse as parseIni } from 'ini';
import { addressesIn } from '../host/addresses.ts';
import { homeFolder, readText } from '../host/files.ts';
import { ask, type RegistrySource } from './registry-source.ts';

export function userNpmrc(env: Environment): string {
  return env.npm_config_userconfig ?? env.NPM_CONFIG_USERCONFIG ?? join(homeFolder(env), '.npmrc');
}

/** The registries in the text of an `.npmrc`, `.yarnrc`, `.yarnrc.yml` or `bunfig.toml`. */
export function registriesIn(settings: string | null): string[] {
  const lines = (settings ?? '').split('\n');
  return lines.filter((line) => /^\s*("?@[\w.-]+|registry\b|npmRegistryServer\b)/.test(line)).flatMap(addressesIn);
}

export const nodeRegistries: RegistrySource = {
  markers: ['package.json'],
  async ask(env) {
    const [npm, ...others] = await Promise.all([
      ask(env, 'npm', 'config', 'get', 'registry', 'cafile'),
      ask(env, 'pnpm', 'config', 'get', 'registry'),
      ask(env, 'yarn', 'config', 'get', 'registry'),
    ]);
    const npmrc = readText(userNpmrc(env));
    const settings = { ...parseIni(npmrc ?? ''), ...parseIni(npm) };
    const [yarn = [], bun = []] = ['.yarnrc.yml', '.bunfig.toml'].map((file) =>
      registriesIn(readText(homeFolder(env), file)),
    );
    const [registry] = addressesIn(`${settings.registry} ${others.join(' ')}`);
    const caFile = typeof settings.cafile === 'string' ? settings.cafile : undefined;
    const fromVariables = [env.COREPACK_NPM_REGISTRY, env.YARN_NPM_REGISTRY_SERVER, env.BUN_CONFIG_REGISTRY];
    return {
      addresses: [
        ...addressesIn([registry, ...others, ...fromVariables].join(' ')),
        ...registriesIn(npmrc),
        ...yarn,
        ...bun,
      ],
      env: {
        npm_config_registry: registry,
        pnpm_config_registry: addressesIn(others[0] ?? '')[0] ?? registry,
        YARN_NPM_REGISTRY_SERVER:
          env.YARN_NPM_REGISTRY_SERVER ?? topLevel(env, '.yarnrc.yml', 'npmRegistryServer') ?? registry,
        BUN_CONFIG_REGISTRY: env.BUN_CONFIG_REGISTRY ?? topLevel(env, '.bunfig.toml', 'registry'),
        COREPACK_NPM_REGISTRY: (env.COREPACK_NPM_REGISTRY ?? registry)?.replace(/\/$/, ''),
        npm_config_cafile: caFile,
        NODE_EXTRA_CA_CERTS: env.NODE_EXTRA_CA_CERTS ?? caFile,
      },
      caFile,
    };
  },
  yieldsTo: [
    {
      file: '.npmrc',
      setting: /^\s*registry\s*=/m,
      variables: ['npm_config_registry', 'pnpm_config_registry', 'BUN_CONFIG_REGISTRY'],
    },
    { file: '.yarnrc.yml', setting: /^npmRegistryServer:/m, variables: ['YARN_NPM_REGISTRY_SERVER'] },
    { file: 'bunfig.toml', setting: /^\s*registry\s*=/m, variables: ['npm_config_registry', 'BUN_CONFIG_REGISTRY'] },
  ],
};

function topLevel(env: Environment, file: string, key: string): string | undefined {
  const lines = readText(homeFolder(env), file)?.split('\n') ?? [];
  return addressesIn(lines.find((line) => line.startsWith(key)) ?? '')[0];
}
