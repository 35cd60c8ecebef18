import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '@ralphd/contracts';
import { dependencyNames, parseManifest } from '../commands/manifest.ts';
import { findPackageManager } from '../commands/package-manager.ts';
import { calledPrograms } from '../commands/shell-text.ts';
import { webHosts } from '../host/addresses.ts';
import { checkoutReader, readText, readUpwards } from '../host/files.ts';
import { run } from '../host/run.ts';
import { askOnce } from '../registries/discover-registries.ts';
import { nodeRegistries, registriesIn } from '../registries/node.ts';
import { mcpFiles, needsOf, parseMcpServers } from './mcp-servers.ts';
import {
  type Declaration,
  firstOfEach,
  isProjectVariable,
  type Mention,
  namedVariables,
  type ProjectNeeds,
  type Unreadable,
} from './project-needs.ts';
import { type Service, services } from './services.ts';
import { envFiles, readEnvFile } from './variables.ts';

const exampleFiles = ['.env.example', '.env.sample', '.env.template', '.env.local.example'];
const sourceFiles = ['ts', 'tsx', 'mts', 'js', 'mjs'].map((extension) => `*.${extension}`);
const notTheApp =
  /(^|\/)(\.[^/]+|node_modules|examples?|templates?|fixtures|docs|tests?|__tests__|e2e)\/|\.(test|spec|d)\./;

/** Reads the checkout. It runs none of the project's code. */
export async function discoverNeeds(projectDir: string, env: Environment): Promise<ProjectNeeds> {
  const git = async (...args: string[]): Promise<string[]> =>
    (await run(['git', ...args], { env, cwd: projectDir })).stdout.split('\0').filter(Boolean);
  const manifest = parseManifest(readText(projectDir, 'package.json'));
  const [committedFiles, declaring, registries, manager] = await Promise.all([
    git('ls-files', '-z', '--', ...envFiles, ...mcpFiles),
    manifest ? git('grep', '-lzIF', '--untracked', '--no-full-name', 'configSchema', '--', ...sourceFiles) : [],
    repositoryRegistries(projectDir, env),
    manifest && findPackageManager(checkoutReader(projectDir), manifest),
  ]);
  const declared = await readAllDeclarations(
    projectDir,
    declaring.filter((file) => !notTheApp.test(file)),
  );
  const mcp = parseMcpServers(mcpFiles.map((file) => readText(projectDir, file)));
  const mcpServers = mcp.servers.map(needsOf);
  const npmrcVariables = [...(await readUpwards(projectDir, '.npmrc')).matchAll(/\$\{(\w+)/g)];
  const hints: Mention[] = [
    ...exampleFiles.flatMap((file) => Object.keys(readEnvFile(projectDir, file)).map((name) => ({ name, file }))),
    ...mcpServers.flatMap(({ variables, file }) => variables.map((name) => ({ name, file }))),
    ...npmrcVariables.map(([, name = '']) => ({ name, file: '.npmrc' })),
  ];
  const found = {
    projectDir,
    mcpServers,
    declarations: declared.declarations,
    hintedVariables: firstOfEach(hints.filter(({ name }) => isProjectVariable(name))),
    registries,
    committedFiles,
    packageManager: manager?.name ?? 'npm',
    scripts: manifest?.scripts ?? {},
    dependencies: manifest ? dependencyNames(manifest) : [],
    unreadable: [...mcp.unreadable, ...declared.unreadable],
  };
  return { ...found, services: services.flatMap((service) => signOfUse(service, found) ?? []) };
}

async function readAllDeclarations(
  projectDir: string,
  files: string[],
): Promise<{ declarations: Declaration[]; unreadable: Unreadable[] }> {
  const declarations: Declaration[] = [];
  const unreadable: Unreadable[] = [];
  for (const file of files) {
    const source = readText(projectDir, file) ?? '';
    // `configSchema` is a common name. Other uses of it have no such fields.
    if (!/\benv["']?\s*:/.test(source)) continue;
    // The parser is large, and most projects never need it.
    const { readDeclarations } = await import('./declarations.ts');
    try {
      declarations.push(...readDeclarations(file, source));
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      unreadable.push({ file, line: Number(/\((\d+):\d+\)$/.exec(String(error))?.[1]) || null });
    }
  }
  return { declarations, unreadable };
}

async function repositoryRegistries(projectDir: string, env: Environment): Promise<Mention[]> {
  const named = await Promise.all(
    ['.npmrc', '.yarnrc', '.yarnrc.yml', 'bunfig.toml'].map(async (file) =>
      webHosts(registriesIn(await readUpwards(projectDir, file))).map((name) => ({ name, file })),
    ),
  );
  if (named.flat().length === 0) return [];
  const usersOwn = webHosts((await askOnce(nodeRegistries, env)).addresses);
  return firstOfEach(named.flat()).filter(({ name }) => !usersOwn.includes(name));
}

function signOfUse({ id, signs, cli }: Service, needs: Omit<ProjectNeeds, 'services'>): Mention | null {
  const isCalled = Object.values(needs.scripts)
    .flatMap(calledPrograms)
    .some((program) => cli?.programs.includes(program));
  const file =
    isCalled || needs.dependencies.some((name) => signs.dependency.test(name))
      ? 'package.json'
      : (signs.files?.find((name) => existsSync(join(needs.projectDir, name))) ??
        namedVariables(needs).find(({ name }) => signs.variable?.test(name))?.file ??
        (cli && needs.mcpServers.find(({ name }) => name.toLowerCase() === id)?.file));
  return file ? { name: id, file } : null;
}
