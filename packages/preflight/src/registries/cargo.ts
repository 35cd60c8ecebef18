import { join } from 'node:path';
import { z } from 'zod';
import { parseToml } from '../commands/project-files.ts';
import { addressesIn, webHost } from '../host/addresses.ts';
import { homeFolder, readText, subfolders } from '../host/files.ts';
import type { RegistrySource } from './registry-source.ts';

const CargoSettings = z.object({
  source: z.record(z.string(), z.object({ registry: z.string().optional() })).default({}),
  registries: z.record(z.string(), z.object({ index: z.string().optional() })).default({}),
  http: z.object({ cainfo: z.string().optional() }).default({}),
});

export const cargoRegistries: RegistrySource = {
  markers: ['Cargo.toml'],
  async ask(env) {
    const home = env.CARGO_HOME ?? join(homeFolder(env), '.cargo');
    const settings = parseToml(readText(home, 'config.toml') ?? readText(home, 'config'), CargoSettings);
    const named = Object.entries(settings?.registries ?? {});
    // Cargo prints no default, but it names its copy of each index after the host, and keeps the download host there.
    const used = subfolders(join(home, 'registry/index'), /-[0-9a-f]{16}$/).flatMap((folder) => {
      const download = /"dl"\s*:\s*"([^"{]+)/.exec(readText(folder, 'config.json') ?? '')?.[1];
      return download ? [`https://${folder.slice(folder.lastIndexOf('/') + 1, -17)}`, download] : [];
    });
    const configured = [
      ...Object.values(settings?.source ?? {}).map(({ registry }) => registry),
      ...named.map(([, { index }]) => index),
    ];
    const caFile = env.CARGO_HTTP_CAINFO ?? settings?.http.cainfo;
    const variable = (name: string): string => `CARGO_REGISTRIES_${name.toUpperCase().replaceAll('-', '_')}_INDEX`;
    return {
      addresses: [...addressesIn(configured.join(' ')), ...used].filter(webHost),
      env: {
        ...Object.fromEntries(named.map(([name, { index }]) => [variable(name), index])),
        CARGO_HTTP_CAINFO: caFile,
      },
      caFile,
    };
  },
};
