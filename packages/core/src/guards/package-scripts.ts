import { posix } from 'node:path';
import picomatch from 'picomatch';
import { z } from 'zod';
import { commandsOf, flagValue, operands, pathFrom } from './shell.ts';
import type { Command, Follower, Trail } from './trail.ts';

const texts = z.record(z.string(), z.string().catch('')).catch({});
const Manifest = z.object({
  scripts: texts,
  dependencies: texts,
  devDependencies: texts,
  workspaces: z.array(z.string()).catch([]),
});
type Manifest = z.infer<typeof Manifest>;

const packageManagers = ['npm', 'pnpm', 'yarn', 'bun'];
const sequencers = ['run-s', 'run-p', 'npm-run-all'];
const workspaceRunners = ['turbo', 'lerna', 'nx'];
const folderFlags = ['--prefix', '-C', '--dir', '--cwd'];
const workspaceFlag = /^(?:-w|-ws|-r|-F|--recursive|--filter|(?:--)?workspaces?)(?:=|$)/;

/** Package managers' settings that change how every script runs. */
const settingFiles = ['.npmrc', '.yarnrc', '.yarnrc.yml', 'pnpm-workspace.yaml', 'bunfig.toml'];
const runSetting =
  /^[ \t"']*(?:script-?shell|shell|node-?options|ignore-?scripts|if-present|workspaces?|yarn-?path|userconfig)\b(?!-).*/gim;

export const followPackageScripts: Follower = async (command, trail) => {
  const names = scriptNames(command);
  if (names.length === 0) return;
  const args = command.words.slice(1);
  const folder = pathFrom(command.folder, flagValue(args, folderFlags) ?? '.');
  guardSettings(folder, trail);
  const ownArgs = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  if (!workspaceRunners.includes(command.program) && !ownArgs.some((arg) => workspaceFlag.test(arg))) {
    return followScripts(names, folder, trail);
  }
  const path = posix.join(folder, 'package.json');
  trail.add({
    path,
    label: `the workspaces in ${path}`,
    isAltered: (before, after) => manifest(before).workspaces.some((one) => !manifest(after).workspaces.includes(one)),
  });
  for (const workspace of changedFolders(trail)) await followScripts(names, workspace, trail);
};

/** The scripts that a command may run, as names or patterns. A word that names no script leads nowhere. */
function scriptNames({ program, words }: Command): string[] {
  const args = operands(words.slice(1), [...folderFlags, '--filter', '-F', '--workspace', '--loglevel']);
  if (program === 'node') return [flagValue(words, ['--run']) ?? []].flat();
  if (program === 'concurrently') return args.flatMap((arg) => /^(?:npm|pnpm|yarn|bun):(\S+)/.exec(arg)?.[1] ?? []);
  if (sequencers.includes(program) || workspaceRunners.includes(program))
    return args.map((arg) => arg.replace(/ .*/, ''));
  // `bun test` is Bun's own runner.
  if (!packageManagers.includes(program) || (program === 'bun' && args[0] === 'test')) return [];
  if (words.some((word) => workspaceFlag.test(word))) return args;
  const name = args.find((arg) => arg !== 'run' && arg !== 'run-script');
  return name ? [name === 't' ? 'test' : name] : [];
}

async function followScripts(patterns: string[], folder: string, trail: Trail): Promise<void> {
  const path = posix.join(folder, 'package.json');
  const { scripts } = manifest(await trail.versions.before(path));
  const asPath = (name: string): string => name.replaceAll(':', '/');
  const isNamed = picomatch(patterns.filter(Boolean).map(asPath));
  for (const main of Object.keys(scripts).filter((name) => isNamed(asPath(name)))) {
    for (const name of [`pre${main}`, main, `post${main}`]) {
      const script = scripts[name] ?? '';
      trail.add({
        path,
        label: `the \`${name}\` script in ${path}`,
        isAltered(_, after) {
          const now = manifest(after).scripts;
          const becomesReal = isPlaceholder(scripts[main]) && !isPlaceholder(now[main]);
          return !becomesReal && (now[name] ?? '').trim() !== script.trim();
        },
      });
      for (const [program = ''] of commandsOf(script)) guardProgram(program, path, trail);
      await trail.follow(script, folder);
    }
  }
}

/** A new version of the runner is free; another package under its name is not. */
function guardProgram(program: string, path: string, trail: Trail): void {
  const standIn = (text: string): string | undefined => {
    const { dependencies, devDependencies } = manifest(text);
    return /^(?:file|link|portal|npm):.*|^\.{1,2}\/.*/.exec(
      devDependencies[program] ?? dependencies[program] ?? '',
    )?.[0];
  };
  trail.add({
    path,
    label: `which package provides \`${program}\` in ${path}`,
    isAltered: (before, after) => standIn(after) !== undefined && standIn(after) !== standIn(before),
  });
}

function guardSettings(folder: string, trail: Trail): void {
  const settings = (text: string): string => text.match(runSetting)?.join('\n') ?? '';
  for (const path of trail.versions.changed.keys()) {
    if (!settingFiles.includes(posix.basename(path))) continue;
    const home = posix.dirname(path);
    if (/^[./]+$/.test(home) || `${folder}/`.startsWith(`${home}/`)) {
      const label = `how ${path} has scripts run`;
      trail.add({ path, label, isAltered: (before, after) => settings(before) !== settings(after) });
    }
  }
}

/** The workspaces that can matter are those with a change in them, and they lie near the top. */
function changedFolders(trail: Trail): Set<string> {
  const folders = new Set<string>();
  for (const path of trail.versions.changed.keys()) {
    const names = path.split('/').slice(0, -1);
    if (posix.basename(path) === 'package.json' && names.length > 0) folders.add(names.join('/'));
    if (!/\.(?:sh|bash|[cm]?[jt]s|py)$|(?:^|\/)[^./]+$/.test(path)) continue;
    for (const depth of [1, 2, 3]) if (depth <= names.length) folders.add(names.slice(0, depth).join('/'));
  }
  return folders;
}

/** It judges nothing, like the `test` script that `npm init` writes. */
function isPlaceholder(script = ''): boolean {
  return commandsOf(script).every(([program = '']) => ['echo', 'exit', 'true', 'false', ':'].includes(program));
}

/** A manifest that can't be parsed has no scripts. */
function manifest(text: string): Manifest {
  try {
    return Manifest.parse(JSON.parse(text));
  } catch {
    return Manifest.parse({});
  }
}
