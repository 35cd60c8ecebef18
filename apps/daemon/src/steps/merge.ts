import { createHash } from 'node:crypto';
import { describeError, UserError } from '@ralphd/contracts';
import type { Store } from '../store/index.ts';
import type { Workplace } from '../workplace/workplace.ts';

/** Flagged work leaves its branch only once a person has judged it. */
export function refuseFlagged(store: Store, loopId: string): void {
  if (store.tasks.openFlags(loopId).length === 0) return;
  throw new UserError(
    'Work on this branch removed or skipped tests, or changed a check.',
    'Answer its judgment first: `ralphd judgment list`.',
    'conflict',
  );
}

/** There for the branch that a loop began on, and for any that the user has merged it into. */
export function mergeTargetRef(loopId: string, branch: string): string {
  return `refs/ralphd/${loopId}/merges-into/${createHash('sha1').update(branch).digest('hex')}`;
}

/** Brings the branch into the user's checkout, or says why that isn't safe. Returns what happened, in words. */
export async function mergeLoop(workplace: Workplace): Promise<string> {
  const { branch, controls, site, loopId, services } = workplace;
  const { store } = services;
  // From here on the branch holds everything that the checkout's control files do.
  await branch.inTurn(() => branch.reconcile());
  await controls.refresh();

  return branch.inTurn(async () => {
    refuseFlagged(store, loopId);
    const adopted = controls.copied.flatMap(({ path, content }) => {
      const gitPath = site.gitPath(path);
      return gitPath === null ? [] : [{ path: gitPath, content }];
    });
    const result = await site.repository.mergeIntoCheckout({
      commit: branch.head.commit,
      message: `Merge ${branch.name}`,
      adopted,
    });
    if (result.status === 'refused') throw new UserError(result.reason, result.fix, 'conflict');
    await site.repository.keep(mergeTargetRef(loopId, result.branch), result.commit);
    const caveat = result.commit === branch.head.commit ? '' : ' The checks have not run on the two together.';
    const text =
      result.status === 'merged'
        ? `Merged ${branch.name} into ${result.branch}.${caveat}`
        : `${result.branch} already has everything on ${branch.name}.`;
    store.transaction(() => {
      store.loops.update(loopId, { unmerged: false });
      controls.warn('merge', undefined);
      store.events.add(loopId, { topic: 'landing', level: 'good', text });
    });
    return text;
  });
}

/** A merge that isn't safe is only put off: the loop goes on, and the next landing tries again. */
export async function autoMerge(workplace: Workplace): Promise<void> {
  const { settings, unmerged } = workplace.loop;
  if (!settings.autoMerge || !unmerged) return;
  try {
    await refuseOtherBranch(workplace);
    await mergeLoop(workplace);
  } catch (error) {
    workplace.controls.warn('merge', `Not merged yet: ${describeError(error)}`);
  }
}

/** Someone who switches to other work meanwhile must not find the loop's commits in it. */
async function refuseOtherBranch({ site: { repository }, loopId }: Workplace): Promise<void> {
  const { branch } = await repository.head();
  if (branch === null || (await repository.resolve(mergeTargetRef(loopId, branch)))) return;
  throw new UserError(
    `Your checkout is on ${branch}, which is not the branch that the loop began on.`,
    'Switch back, or merge into this one with `ralphd loop merge`.',
    'conflict',
  );
}
