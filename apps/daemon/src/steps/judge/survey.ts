import { headVerification, type Outcome, ratchet, verificationOf } from '@ralphd/core';
import type { StepContext } from '../context.ts';
import { runChecks } from './run-checks.ts';

/** Checks the branch as it stands. A landing that comes first has the later word, and a move from outside voids it. */
export async function surveyStep(context: StepContext): Promise<Outcome> {
  const { store, workplace } = context;
  if (headVerification(workplace.loop) !== null) return { kind: 'green' };
  const { outsideMoves } = workplace.branch;
  const { checks, results, setupFailed } = await runChecks(context, workplace.branch.head);
  const [failure] = results;
  if (setupFailed && failure) return { kind: 'setup-failed', command: failure.command, excerpt: failure.excerpt };
  store.transaction(() => {
    const { loop } = workplace;
    if (headVerification(loop) !== null || workplace.branch.outsideMoves !== outsideMoves) return;
    store.loops.update(loop.id, {
      checks: ratchet(loop.checks, checks, results),
      verification: verificationOf(results),
    });
    store.events.add(loop.id, { topic: 'check', level: 'quiet', text: 'The branch has been checked.' });
  });
  return { kind: 'green' };
}
