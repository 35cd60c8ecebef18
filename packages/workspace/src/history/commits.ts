import { StringDecoder } from 'node:string_decoder';
import type { Diff } from '@ralphd/contracts';
import type { Project } from '../project/project.ts';
import { noIdentity, readIdentity } from '../project/settings.ts';
import type { Revision } from '../workspace.ts';

export async function resolveRevision({ objects }: Project, revision: string): Promise<Revision | null> {
  const found = await objects.readCommit(revision).catch((error: unknown) => {
    // Git treats a missing upstream or reflog entry as fatal, unlike any other unknown name.
    if (revision.includes('@{')) return null;
    throw error;
  });
  return found && { commit: found.commit, tree: found.tree };
}

export async function requireRevision(project: Project, revision: string): Promise<Revision> {
  const found = await resolveRevision(project, revision);
  if (!found) throw new Error(`The repository at ${project.root} has no commit ${revision}.`);
  return found;
}

export async function currentBranch({ git }: Project): Promise<string | null> {
  return (await git.text(['branch', '--show-current'])) || null;
}

/** True where it is plain without walking the history. */
export async function isSameOrParent({ objects }: Project, ancestor: string, descendant: string): Promise<boolean> {
  return ancestor === descendant || ((await objects.readCommit(descendant))?.parents.includes(ancestor) ?? false);
}

export async function isAncestor(project: Project, ancestor: string, descendant: string): Promise<boolean> {
  if (await isSameOrParent(project, ancestor, descendant)) return true;
  return project.git.agrees(['merge-base', '--is-ancestor', '--end-of-options', ancestor, descendant]);
}

export async function commitTree(project: Project, tree: string, parents: string[], text: string): Promise<Revision> {
  const args = ['commit-tree', '--no-gpg-sign', ...parents.flatMap((parent) => ['-p', parent]), tree];
  try {
    // An agent's summary can hold NUL, which git refuses.
    return { commit: await project.git.text(args, { input: `${text.replaceAll('\0', '').trimEnd()}\n` }), tree };
  } catch (error) {
    throw (await readIdentity(project.git)) ? error : noIdentity();
  }
}

export async function diff({ git, trees }: Project, from: string, to: string, maxBytes: number): Promise<Diff> {
  const args = ['diff-tree', '--patch', '--find-renames', '--no-ext-diff', '--no-textconv', '--end-of-options'];
  const [files, { stdout, truncated }] = await Promise.all([
    trees.changes(from, to),
    git.run([...args, from, to], { maxBytes }),
  ]);
  // The decoder holds back a character that the cut went through.
  return { files, patch: new StringDecoder().write(stdout), truncated };
}
