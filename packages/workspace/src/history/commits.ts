import { StringDecoder } from 'node:string_decoder';
import type { Diff } from '@ralphd/contracts';
import { LRUCache } from 'lru-cache';
import type { Git } from '../git/git.ts';
import type { Project } from '../project/project.ts';
import { type Identity, noIdentity, readIdentity } from '../project/settings.ts';
import type { Revision } from '../workspace.ts';

/** Asked of git at most every few seconds, so that a commit starts no process. */
const signers = new LRUCache<Git, Identity[]>({
  max: 64,
  ttl: 10_000,
  ignoreFetchAbort: true,
  fetchMethod: async (git) => {
    const [author, committer] = await Promise.all([readIdentity(git, 'author'), readIdentity(git, 'committer')]);
    if (!author || !committer) throw noIdentity();
    return [author, committer];
  },
});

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
  const treeId = await project.objects.treeId(tree);
  const revisions = await Promise.all(parents.map((parent) => requireRevision(project, parent)));
  const people = await signers.forceFetch(project.git);
  const now = Math.floor(Date.now() / 1000);
  const headers = [
    `tree ${treeId}`,
    ...new Set(revisions.map(({ commit }) => `parent ${commit}`)),
    ...people.map(({ role, name, email, zone }) => `${role} ${name} <${email}> ${now} ${zone}`),
  ];
  // An agent's summary can hold NUL, which git refuses.
  const message = text.replaceAll('\0', '').trimEnd();
  return { commit: await project.objects.writeCommit(`${headers.join('\n')}\n\n${message}\n`), tree: treeId };
}

export async function diff({ git, trees }: Project, from: string, to: string, maxBytes: number): Promise<Diff> {
  const args = ['diff-tree', '--patch', '--find-renames', '--no-ext-diff', '--no-textconv', '--end-of-options'];
  const [files, { stdout, truncated }] = await Promise.all([
    trees.changes(from, to),
    git.start([...args, from, to], maxBytes),
  ]);
  // The decoder holds back a character that the cut went through.
  return { files, patch: new StringDecoder().write(stdout), truncated };
}
