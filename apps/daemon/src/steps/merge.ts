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

/** Brings the branch into the user's checkout, or says why that isn't safe. Returns what happened, in words. */
export async function mergeLoop(workplace: Workplace): Promise<string> {
  const { branch, controls, site, loopId, services } = workplace;
  const { store } = services;
  refuseFlagged(store, loopId);
  // From here on the branch holds everything that the checkout's control files do.
  await branch.inTurn(() => branch.reconcile());
  await controls.refresh();

  return branch.inTurn(async () => {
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
    const text =
      result.status === 'merged'
        ? `Merged ${branch.name} into ${result.branch}.`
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
  await mergeLoop(workplace).catch((error: unknown) =>
    workplace.controls.warn('merge', `Not merged yet: ${describeError(error)}`),
  );
}
