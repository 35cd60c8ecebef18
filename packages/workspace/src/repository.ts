import { existsSync } from 'node:fs';
import { mkdir, realpath, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { UserError } from '@ralphd/contracts';
import { nullIfAbsent, readIfPresent } from './disk.ts';
import { Git } from './git/git.ts';
import { shellWord, writableSegments } from './git/paths.ts';
import { Refs } from './git/refs.ts';
import { commitTree, currentBranch, diff, isAncestor, resolveRevision } from './history/commits.ts';
import { mergeCommits } from './history/merge.ts';
import { mergeIntoCheckout } from './history/merge-into-checkout.ts';
import { mergeText } from './history/merge-text.ts';
import { inTurn } from './in-turn.ts';
import { openLane } from './lane/lane.ts';
import { firstCommitCommand, locateProject, type Project, requireGit } from './project/project.ts';
import { findRemote, pushBranch } from './project/remote.ts';
import type { Repository, Revision } from './workspace.ts';

/** `path` is the project's folder: a checkout, a linked worktree, or a folder inside either. */
export async function openRepository(path: string): Promise<Repository> {
  await requireGit();
  const project = await locateProject(path);
  await requireHead(project);
  const { root, prefix, gitDir, commonDir, git, trees } = project;
  const refs = new Refs(git, project.objects, commonDir);
  const lfsObjects = join(commonDir, 'lfs', 'objects');
  const objectFolders = [...(await borrowedFolders(join(commonDir, 'objects'))), ...[lfsObjects].filter(existsSync)];

  return {
    checkout: { root, prefix, objectFolders, gitFolders: [...new Set([commonDir, gitDir])] },
    head: async () => ({ ...(await requireHead(project)), branch: await currentBranch(project) }),
    resolve: (revision) => resolveRevision(project, revision),
    moveRef: (ref, to, from) => refs.move(ref, to, from),
    keep: (ref, commit) => refs.keep(ref, commit),
    deleteRefs: (refOrPrefix) => refs.delete(refOrPrefix),
    isValidBranchName: (name) => refs.isValidBranchName(name),
    isAncestor: (ancestor, descendant) => isAncestor(project, ancestor, descendant),
    readFile: (tree, file) => trees.readFile(tree, file),
    listFiles: (tree, folder) => trees.listFiles(tree, folder),
    changes: (from, to) => trees.changes(from, to),
    diff: (from, to, maxBytes) => diff(project, from, to, maxBytes),
    editTree: (tree, edits) => trees.edit(tree, edits),
    takePaths: (tree, source, paths) => trees.takePaths(tree, source, paths),
    commit: (tree, parents, message) => commitTree(project, tree, parents, message),
    merge: (ours, theirs) => mergeCommits(project, ours, theirs),
    mergeText: (base, preferred, other) => mergeText(git, base, preferred, other),
    mergeIntoCheckout: (request) => inTurn(gitDir, () => mergeIntoCheckout(project, request)),
    remote: async () => findRemote(git, await currentBranch(project)),
    push: (remote, branch, env) => pushBranch(git, { remote, branch, env, withLfs: existsSync(lfsObjects) }),
    lane: (dir, privateDir) => openLane(project, dir, privateDir),
  };
}

/** A new repository on `main`, with an identity of its own and one commit. A file that begins with `#!` is executable. */
export async function createRepository(dir: string, files: Record<string, string>): Promise<Repository> {
  await requireGit();
  if (existsSync(join(dir, '.git'))) {
    throw new UserError(`${dir} is already a git repository.`, 'Choose another folder.', 'conflict');
  }
  await mkdir(dir, { recursive: true });
  for (const [path, content] of Object.entries(files)) {
    const target = join(dir, ...writableSegments(path));
    await mkdir(dirname(target), { recursive: true });
    await writeFile(target, content, { flag: 'wx', mode: content.startsWith('#!') ? 0o755 : 0o644 });
  }
  const git = new Git(dir);
  await git.run(['init', '--quiet', '--initial-branch=main']);
  await git.run(['config', 'user.name', 'ralphd']);
  await git.run(['config', 'user.email', 'ralphd@localhost']);
  await git.run(['update-index', '--add', '--', ...Object.keys(files)]);
  await git.run(['commit', '--quiet', '--allow-empty', '--no-gpg-sign', '--message=Start']);
  return openRepository(dir);
}

async function requireHead(project: Project): Promise<Revision> {
  const head = await resolveRevision(project, 'HEAD');
  if (head) return head;
  throw new UserError(
    `The repository at ${project.root} has no commit yet.`,
    `Run: cd ${shellWord(project.root)} && ${firstCommitCommand}`,
  );
}

/** An object folder and those that it borrows from in turn. */
async function borrowedFolders(objects: string): Promise<Set<string>> {
  const folders = new Set([objects]);
  for (const folder of folders) {
    for (const line of (await readIfPresent(join(folder, 'info', 'alternates'))).match(/^[^#\n].*/gm) ?? []) {
      const borrowed = await realpath(resolve(folder, line)).catch(nullIfAbsent);
      if (borrowed) folders.add(borrowed);
    }
  }
  return folders;
}
