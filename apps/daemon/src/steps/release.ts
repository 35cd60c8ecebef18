import { describeResult, isRed, type Outcome } from '@ralphd/core';
import type { StepContext } from './context.ts';
import { prepareLane } from './prepare-lane.ts';
import { runCommand } from './run-command.ts';

/** Deploys the merged head, then checks production. Only these commands get the deploy credentials. */
export async function releaseStep(context: StepContext): Promise<Outcome> {
  const { store, workplace, lane } = context;
  const { head } = workplace.branch;
  // A fresh lane, so that nothing that an agent left in ignored files runs with those credentials.
  await lane.remove();
  const setupFailure = await prepareLane(context, head.tree, head, 'agent');
  if (setupFailure) return { kind: 'setup-failed', command: setupFailure.command, excerpt: setupFailure.excerpt };

  const { deploy, check } = workplace.loop.settings.release;
  try {
    for (const [name, command] of Object.entries({ deploy, production: check })) {
      if (command === undefined) continue;
      context.show({ activity: 'running', preview: command });
      const result = await runCommand(context, { name, command, formats: false }, { purpose: 'release' });
      store.events.add(workplace.loopId, {
        topic: 'check',
        level: isRed(result) ? 'bad' : 'good',
        text: `Release: ${describeResult(result)}.`,
      });
      if (isRed(result)) return { kind: 'red', failures: [result] };
    }
    return { kind: 'green' };
  } finally {
    // Nor may the next agent find what the deploy left.
    await lane.remove();
  }
}
