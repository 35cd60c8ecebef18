import { type Outcome, ratchet, verificationOf } from '@ralphd/core';
import type { StepContext } from '../context.ts';
import { runChecks } from './run-checks.ts';

/** Checks the branch as it stands. A landing that comes first has the later word. */
export async function surveyStep(context: StepContext): Promise<Outcome> {
  const { store, workplace } = context;
  if (workplace.loop.verification !== null) return { kind: 'green' };
  const { checks, results, setupFailed } = await runChecks(context, workplace.branch.head);
  const [failure] = results;
  if (setupFailed && failure) return { kind: 'setup-failed', command: failure.command, excerpt: failure.excerpt };
  store.transaction(() => {
    const { loop } = workplace;
    if (loop.verification !== null) return;
    store.loops.update(loop.id, {
      checks: ratchet(loop.checks, checks, results),
      verification: verificationOf(results),
    });
    store.events.add(loop.id, { topic: 'check', level: 'quiet', text: 'The branch has been checked.' });
  });
  return { kind: 'green' };
}
