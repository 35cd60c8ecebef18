import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { namePaths } from '../git/paths.ts';
import type { Project } from '../project/project.ts';
import type { MergeRequest, MergeResult } from '../workspace.ts';
import { findAdopted, planUpdate } from './checkout-update.ts';
import { commitTree, currentBranch, isAncestor, requireRevision } from './commits.ts';
import { mergeCommits } from './merge.ts';

const unfinishedOperations = [
  { marker: 'MERGE_HEAD', name: 'merge', abort: 'git merge --abort' },
  { marker: 'rebase-merge', name: 'rebase', abort: 'git rebase --abort' },
  { marker: 'rebase-apply/applying', name: 'patch series', abort: 'git am --abort' },
  { marker: 'rebase-apply', name: 'rebase', abort: 'git rebase --abort' },
  { marker: 'CHERRY_PICK_HEAD', name: 'cherry-pick', abort: 'git cherry-pick --abort' },
  { marker: 'REVERT_HEAD', name: 'revert', abort: 'git revert --abort' },
  { marker: 'BISECT_LOG', name: 'bisection', abort: 'git bisect reset' },
];

const refuse = (reason: string, fix: string): MergeResult => ({ status: 'refused', reason, fix });

export async function mergeIntoCheckout(project: Project, request: MergeRequest): Promise<MergeResult> {
  const busy = await refuseIfBusy(project);
  if (busy) return busy;
  const branch = await currentBranch(project);
  if (!branch) {
    return refuse(
      'HEAD is detached, so there is no branch to merge into.',
      'Run "git switch BRANCH", and merge again.',
    );
  }
  const [head, theirs] = [await requireRevision(project, 'HEAD'), await requireRevision(project, request.commit)];
  if (await isAncestor(project, theirs.commit, head.commit)) {
    return { status: 'up-to-date', branch, commit: head.commit };
  }

  // A list may have thousands of files, of which one landing changes few.
  const differing = new Set((await project.trees.changes(head.tree, theirs.tree)).map(({ path }) => path));
  const offered = request.adopted.filter(({ path }) => differing.has(path));
  const adopted = await findAdopted(project, theirs.tree, offered);
  let target = theirs;
  if (!(await isAncestor(project, head.commit, theirs.commit))) {
    if (!(await project.git.agrees(['merge-base', head.commit, theirs.commit]))) {
      return refuse(`${branch} shares no history with the loop.`, 'Switch to the branch that the loop started from.');
    }
    const merged = await mergeCommits(project, head.commit, theirs.commit);
    const conflicts = merged.conflicts.filter((path) => !adopted.includes(path));
    if (conflicts.length > 0) {
      return refuse(
        `${branch} and the loop conflict in ${namePaths(conflicts)}.`,
        `Merge by hand: git merge ${theirs.commit}`,
      );
    }
    const tree = await project.trees.takePaths(merged.tree, theirs.tree, adopted);
    target = await commitTree(project, tree, [head.commit, theirs.commit], request.message);
  }

  const update = await planUpdate(project, { from: head.tree, to: target.tree, adopted });
  if (update.status === 'blocked') {
    return refuse(
      `The merge would overwrite your uncommitted work: ${update.where}`,
      'Commit that work or move it aside, and merge again.',
    );
  }
  // Files first: if ralphd dies in between, the next try finds them in place and only moves the branch.
  await update.apply();
  try {
    await project.git.run(['update-ref', '-m', 'ralphd: merge', `refs/heads/${branch}`, target.commit, head.commit]);
  } catch (error) {
    await update.undo();
    throw error;
  }
  return { status: 'merged', branch, commit: target.commit };
}

async function refuseIfBusy({ git, gitDir }: Project): Promise<MergeResult | null> {
  const operation = unfinishedOperations.find(({ marker }) => existsSync(join(gitDir, marker)));
  if (operation) {
    return refuse(`A ${operation.name} is under way in your checkout.`, `Finish it, or run: ${operation.abort}`);
  }
  const lock = join(gitDir, 'index.lock');
  if (existsSync(lock)) {
    return refuse('Another git command is using your checkout.', `Wait for it, or delete ${lock} if none is running.`);
  }
  if (await git.text(['ls-files', '--unmerged'])) {
    return refuse('Your checkout has unresolved conflicts.', 'Resolve what "git status" lists, and merge again.');
  }
  return null;
}
