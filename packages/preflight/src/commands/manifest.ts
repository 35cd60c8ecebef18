import { z } from 'zod';
import { simpleCommands } from './shell-text.ts';

const names = z.record(z.string(), z.string().catch('')).catch({});

const Manifest = z.object({
  name: z.string().catch(''),
  packageManager: z.string().catch(''),
  workspaces: z.unknown().optional(),
  scripts: names,
  dependencies: names,
  devDependencies: names,
  optionalDependencies: names,
  peerDependencies: names,
});
export type Manifest = z.infer<typeof Manifest>;
export type Scripts = Manifest['scripts'];

/** Null where there is no `package.json`, or it is broken. */
export function parseManifest(text: string | null): Manifest | null {
  try {
    return text === null ? null : Manifest.parse(JSON.parse(text));
  } catch {
    return null;
  }
}

export function dependencyNames(manifest: Manifest): string[] {
  const { dependencies, devDependencies, optionalDependencies, peerDependencies } = manifest;
  return Object.keys({ ...dependencies, ...devDependencies, ...optionalDependencies, ...peerDependencies });
}

/** A shell line, then every package script that it reaches, with their `pre` and `post` scripts. */
export function reachedLines(line: string, scripts: Scripts, seen = new Set<string>()): string[] {
  const called = simpleCommands(line).flatMap(([program = '', ...rest]) => {
    const words = rest.filter((word) => !/^(-|run$|run-script$)/.test(word));
    if (/^(npm|pnpm|yarn|bun)$/.test(program)) return words.slice(0, 1);
    return /^(run-s|run-p|npm-run-all)$/.test(program) ? words : [];
  });
  const reached = called
    .flatMap((name) => [`pre${name}`, name, `post${name}`])
    .flatMap((name) => {
      if (seen.has(name) || !Object.hasOwn(scripts, name)) return [];
      seen.add(name);
      return reachedLines(scripts[name] ?? '', scripts, seen);
    });
  return [line, ...reached];
}
