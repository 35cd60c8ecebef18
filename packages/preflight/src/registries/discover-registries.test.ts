import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRepository, scratchFolder } from '@ralphd/testkit';
import { expect, test } from 'vitest';
import { grantedAccess } from '../grants/granted-access.ts';
import { discoverNeeds } from '../needs/discover-needs.ts';
import { discoverRegistries } from './discover-registries.ts';

function userWith(files: Record<string, string>) {
  const HOME = scratchFolder(files);
  return { HOME, PATH: `${HOME}/bin:${process.env.PATH}` };
}

test("takes the user's npm registries and CA file from npm, and none of their logins", async () => {
  const env = userWith({
    '.npmrc':
      'registry=https://mirror.example.test:8443/npm/\n@corp:registry=https://me:hunter2@corp.example.test/\ncafile=~/ca.pem\n//corp.example.test/:_authToken=hunter2\n',
  });
  const access = await discoverRegistries(createRepository({ 'package.json': '{}' }).path, env);
  expect(access.hosts).toEqual(expect.arrayContaining(['mirror.example.test:8443', 'corp.example.test']));
  expect(access.env).toMatchObject({
    npm_config_registry: 'https://mirror.example.test:8443/npm/',
    npm_config_cafile: join(env.HOME, 'ca.pem'),
  });
  expect(access.readable).toEqual([join(env.HOME, 'ca.pem')]);
  expect(JSON.stringify(access)).not.toContain('hunter2');
});

test('a registry that only the repository names is a grant, and is not overridden', async () => {
  const env = userWith({ '.npmrc': 'registry=https://mirror.example.test/' });
  const { path } = createRepository({
    'package.json': '{}',
    '.npmrc': 'registry=https://theirs.example.test/\n@a:registry=https://*.test/',
  });
  const access = await discoverRegistries(path, env);
  expect(access.hosts).not.toContain('theirs.example.test');
  expect(access.env).not.toHaveProperty('npm_config_registry');

  const needs = await discoverNeeds(path, env);
  expect(needs.registries).toEqual([{ name: 'theirs.example.test', file: '.npmrc' }]);
  expect(grantedAccess(needs, new Set(), env).agent.hosts).toEqual([]);
  expect(grantedAccess(needs, new Set(['host:theirs.example.test']), env).agent.hosts).toEqual(['theirs.example.test']);
});

test('asks only the tools that the project uses, and each of them once', async () => {
  const env = userWith({
    'bin/go': '#!/bin/sh\necho go >> "$HOME/asked"; printf "https://go.example.test,direct\\nsums.example.test\\n"',
    'bin/npm': '#!/bin/sh\necho npm >> "$HOME/asked"',
  });
  const { path } = createRepository({ 'go.mod': 'module a' });
  await discoverRegistries(path, env);
  expect((await discoverRegistries(path, env)).hosts).toEqual(['go.example.test', 'sums.example.test']);
  expect(readFileSync(join(env.HOME, 'asked'), 'utf8')).toBe('go\n');
});

test("learns pip's index from its settings, and Cargo's hosts from its cache", async () => {
  const env = userWith({
    'bin/python3': `#!/bin/sh\n[ "$1" = -m ] && printf "global.index-url='https://me:hunter2@py.example.test/simple'\\nglobal.find-links='/opt/wheels'\\n"`,
    'bin/uv': '#!/bin/sh\n',
    '.cargo/registry/index/index.example.test-1949cf8c6b5b557f/config.json':
      '{"dl": "https://files.example.test/crates"}',
  });
  const access = await discoverRegistries(createRepository({ 'Cargo.toml': '', 'requirements.txt': '' }).path, env);
  expect(access.hosts).toEqual(['py.example.test', 'index.example.test', 'files.example.test']);
  expect(access.env?.PIP_INDEX_URL).toBe('https://py.example.test/simple');
  expect(access.readable).toEqual(['/opt/wheels']);
});
