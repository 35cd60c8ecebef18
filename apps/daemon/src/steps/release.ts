import { UserError } from '@ralphd/contracts';
import { describeResult, isRed, type Outcome } from '@ralphd/core';
import type { StepContext } from './context.ts';
import { prepareLane } from './lanes/prepare-lane.ts';
import { runCommand } from './lanes/run-command.ts';

/** Deploys the commit that the user's branch is at, then checks production. Only these commands get the deploy credentials. */
export async function releaseStep(context: StepContext): Promise<Outcome> {
  const { store, workplace, lane } = context;
  // The loop's own head may lack the user's other commits, and to deploy it would take those out of production.
  const { repository } = workplace.site;
  const head = await repository.head();
  if (!(await repository.isAncestor(workplace.branch.head.commit, head.commit))) {
    const fix = 'Switch back to the branch that it was merged into.';
    throw new UserError(`Nothing was deployed: your checkout no longer has ${workplace.branch.name} merged.`, fix);
  }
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
