import { z } from 'zod';
import { parseToml } from '../commands/project-files.ts';
import { pythonMarkers } from '../commands/python.ts';
import { addressesIn } from '../host/addresses.ts';
import { configFolder, readText } from '../host/files.ts';
import { ask, type RegistrySource } from './registry-source.ts';

/** pip alone knows the host from which its default index serves files. */
const printPipDefaults = `from pip._internal.models.index import PyPI
print(PyPI.simple_url, 'https://' + PyPI.file_storage_domain)`;

const UvSettings = z.object({
  'index-url': z.string().optional(),
  index: z.array(z.object({ url: z.string(), default: z.boolean().optional() })).default([]),
});

export const pythonRegistries: RegistrySource = {
  markers: pythonMarkers,
  async ask(env) {
    const [listed, pipDefaults, uvHelp] = await Promise.all([
      ask(env, 'python3', '-m', 'pip', 'config', 'list'),
      ask(env, 'python3', '-c', printPipDefaults),
      ask(env, 'uv', 'pip', 'install', '--help'),
    ]);
    const pip = (key: string): string | undefined =>
      [':env:', 'install', 'global']
        .map((section) =>
          new RegExp(`^${section}\\.${key}='(.*)'$`, 'm').exec(listed)?.[1]?.replaceAll('\\n', ' ').trim(),
        )
        .find(Boolean);
    const uv = parseToml(readText(configFolder(env), 'uv/uv.toml'), UvSettings);
    const uvExtras = uv?.index.filter((index) => !index.default).map(({ url }) => url) ?? [];
    const indexes = {
      PIP_INDEX_URL: pip('index-url'),
      PIP_EXTRA_INDEX_URL: pip('extra-index-url'),
      PIP_FIND_LINKS: pip('find-links'),
      UV_DEFAULT_INDEX:
        env.UV_DEFAULT_INDEX ?? env.UV_INDEX_URL ?? uv?.index.find((index) => index.default)?.url ?? uv?.['index-url'],
      UV_INDEX: env.UV_INDEX ?? (uvExtras.join(' ') || undefined),
    };
    const uvDefault = indexes.UV_DEFAULT_INDEX ? '' : (/by\s+default:\s+<(\S+)>/.exec(uvHelp)?.[1] ?? '');
    const usesDefault =
      !indexes.PIP_INDEX_URL || uvDefault !== '' || pipDefaults.includes(indexes.PIP_INDEX_URL.replace(/\/$/, ''));
    const sources = [...Object.values(indexes), uvDefault, usesDefault ? pipDefaults : ''].join(' ');
    return {
      addresses: [...addressesIn(sources), ...sources.split(' ').filter((source) => source.startsWith('/'))],
      env: { ...indexes, PIP_CERT: pip('cert'), PIP_TRUSTED_HOST: pip('trusted-host') },
      caFile: pip('cert'),
    };
  },
  yieldsTo: [
    {
      file: 'pyproject.toml',
      setting: /^\[\[tool\.uv\.index\]\]|^index-url\b/m,
      variables: ['UV_DEFAULT_INDEX', 'UV_INDEX'],
    },
  ],
};
