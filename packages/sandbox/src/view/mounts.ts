import { mkdirSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Box, InteractiveRequest } from '../launcher.ts';
import { foldersBetween, inspect, isWithinAny, type Link, type Resolved, resolveLinks } from './paths.ts';
import { looksLikeFile } from './placeholders.ts';

/** `private` is an empty folder that can be written and is thrown away; `hidden` is an empty one that can't. */
export type Visibility = 'hidden' | 'private' | 'readable' | 'writable';

/** What a process sees of this machine's files. The deepest rule above a path decides. */
export class View {
  private readonly rules = new Map<string, Visibility>();
  private readonly passedLinks = new Map<string, Link>();

  constructor(private readonly base: Visibility) {}

  /** The deepest path with a rule at or above `path`. */
  ruleFor(path: string): string {
    return this.rules.has(path) || path === '/' ? path : this.ruleFor(dirname(path));
  }

  at(path: string): Visibility {
    return this.rules.get(this.ruleFor(path)) ?? this.base;
  }

  shows(path: string): boolean {
    return this.at(path) === 'readable' || this.at(path) === 'writable';
  }

  set({ path, links }: Pick<Resolved, 'path' | 'links'>, visibility: Visibility): void {
    this.rules.set(path, visibility);
    this.keep(links);
  }

  keep(links: Link[]): void {
    for (const link of links) this.passedLinks.set(link.path, link);
  }

  /** Parents come before their children. */
  mounts(): { path: string; visibility: Visibility }[] {
    return [...this.rules]
      .map(([path, visibility]) => ({ path, visibility }))
      .sort((a, b) => a.path.length - b.path.length);
  }

  /** The symlinks that lead to mounts but lie in what is hidden, and so must be made again. */
  links(): Link[] {
    return [...this.passedLinks.values()].filter(({ path }) => !this.shows(path));
  }
}

export interface Surroundings {
  /** What holds where no rule does: this machine's files are `readable`, and `hidden` from a container. */
  base: Visibility;
  private: string[];
  /** Shown unless the policy hides them, or they would show a private folder whole. */
  tools: string[];
  /** Whether a writable path may be one that has yet to be created, such as a lock file. A mount can't be. */
  writesAhead?: boolean;
}

export function createBoxFolders({ temp, cache }: Box): void {
  for (const folder of [temp, cache]) mkdirSync(folder, { recursive: true });
}

export function planView({ box, policy }: Pick<InteractiveRequest, 'box' | 'policy'>, around: Surroundings): View {
  const { access } = policy;
  createBoxFolders(box);
  for (const path of access.writable) {
    if (!inspect(path) && !looksLikeFile(path)) mkdirSync(path, { recursive: true, mode: 0o700 });
  }

  const view = new View(around.base);
  const privates = existing(around.private).filter(({ path }) => path !== '/');
  const wanted = [box.lane, box.temp, box.cache, ...access.writable];
  const writable = around.writesAhead ? wanted.map(resolveLinks) : existing(wanted);
  // The agent can plant a symlink wherever it writes, so a path that leads through one there grants nothing.
  const writablePaths = writable.map(({ path }) => path);
  const isTrusted = ({ links }: Resolved): boolean => !links.some((link) => isWithinAny(link.path, writablePaths));

  for (const hidden of existing(policy.hidden)) view.set(hidden, 'hidden');
  for (const folder of privates) view.set(folder, 'private');
  const hiddenByPolicy = (path: string): boolean => view.ruleFor(path) !== '/' && view.at(path) === 'hidden';
  const tools = existing(around.tools).filter(
    ({ path }) => !hiddenByPolicy(path) && !privates.some((folder) => isWithinAny(folder.path, [path])),
  );

  for (const grant of writable.filter(isTrusted)) view.set(grant, 'writable');
  const readable = [...tools, ...existing(access.readable)].filter(isTrusted);
  for (const grant of readable.sort((a, b) => a.path.length - b.path.length)) {
    view.keep(grant.links);
    if (!view.shows(grant.path)) view.set(grant, 'readable');
  }
  return view;
}

/**
 * Makes `paths` read-only where the view lets them be written. `ensure` gets the paths that must exist for that,
 * parents first; those that still don't are left unprotected.
 */
export function protect(view: View, paths: string[], ensure: (paths: string[]) => void): void {
  const resolved = paths.map(resolveLinks);
  const replaceableLinks = resolved.flatMap(({ links }) => links).filter(({ path }) => view.at(path) === 'writable');
  const linkFolders = [...new Set(replaceableLinks.map(({ path }) => dirname(path)))];
  const targets = [...resolved.map(({ path }) => path), ...linkFolders].filter((path) => view.at(path) === 'writable');
  // A folder that is a mount can't be renamed, so nothing else can take the place of what it holds.
  const parents = targets.flatMap((path) => foldersBetween(view.ruleFor(path), path));
  ensure([...new Set([...parents, ...targets])].sort((a, b) => a.length - b.length));

  // Nothing can be mounted on a symlink. Its folder is made read-only, and the other entries writable again.
  const neighbours = linkFolders
    .flatMap((folder) =>
      readdirSync(folder, { withFileTypes: true })
        .filter((entry) => !entry.isSymbolicLink())
        .map(({ name }) => join(folder, name)),
    )
    .filter((path) => view.at(path) === 'writable');
  const protectedPaths = resolved.map(({ path }) => path);
  for (const path of [...parents, ...neighbours]) {
    if (inspect(path) && !isWithinAny(path, protectedPaths)) view.set({ path, links: [] }, 'writable');
  }
  for (const path of targets) if (inspect(path)) view.set({ path, links: [] }, 'readable');
}

function existing(paths: string[]): Resolved[] {
  return [...new Set(paths)].map(resolveLinks).filter(({ stats }) => stats);
}
