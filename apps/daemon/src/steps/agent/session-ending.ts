import type { IterationResult, Settings } from '@ralphd/contracts';
import { type AgentReport, type Choice, firstLine } from '@ralphd/core';
import type { Setback } from '../../engine/start.ts';
import type { AgentRun } from './run-agent.ts';

/** How a session ended: as a setback that the engine handles, cut short for its flow to judge, or normally. */
export type Ending =
  | { kind: 'setback'; result: IterationResult; text: string; setback: Setback }
  | { kind: 'cut-short'; result: IterationResult; text: string; cutShort: NonNullable<AgentReport['cutShort']> }
  | { kind: 'normal' };

interface Circumstances {
  settings: Settings;
  agent: { choice: Choice; account: string };
  wasResumed: boolean;
  laneLost: boolean;
}

export function endingOf(run: AgentRun, { settings, agent, wasResumed, laneLost }: Circumstances): Ending {
  const { failure, endedBy } = run;
  const name = agent.choice.agent;
  const setback = (result: IterationResult, text: string, what: Setback = { kind: 'interrupted' }): Ending => ({
    kind: 'setback',
    result,
    text,
    setback: what,
  });
  const cutShort = (result: IterationResult, reason: string, blameless = false): Ending => ({
    kind: 'cut-short',
    result,
    text: reason,
    cutShort: { reason, blameless, crashed: result === 'crashed' },
  });

  if (endedBy === 'interrupt' || run.overBudget)
    return setback('interrupted', 'It was interrupted, and its work is kept.');
  if (laneLost)
    return cutShort(
      'interrupted',
      'The lane was deleted under the session, and is rebuilt from the last saved work.',
      true,
    );
  if (endedBy === 'timeout') return cutShort('timed-out', `The session ran past its limit of ${settings.timeout}.`);
  // A login prompt with no newline is read only once the agent has been ended.
  if (endedBy === 'idle' && !run.state.doomed)
    return cutShort('timed-out', `The session was silent for too long (the limit is ${settings.idleTimeout}).`);
  if (run.exit.outOfMemory) return cutShort('crashed', `The session ran past its memory cap of ${settings.memoryMax}.`);
  if (failure === null) return { kind: 'normal' };

  const message = firstLine(failure.message, 400);
  switch (failure.kind) {
    case 'context':
      return cutShort('interrupted', "The session filled the model's context.", true);
    case 'setup':
    case 'crash':
      if (wasResumed) return setback('interrupted', `The earlier session could not be resumed: ${message}`);
      if (failure.kind === 'crash') return cutShort('crashed', `${name} crashed. ${message}`);
      return setback('crashed', message, {
        kind: 'fault',
        fatal: true,
        message: `${name} can't run: ${message} Mend that, then run \`ralphd loop resume\`.`,
      });
    default: {
      const fixes: Partial<Record<typeof failure.kind, string>> = {
        login: `${name === 'command' ? 'Log in again' : `Run \`ralphd login ${name}\``}, then \`ralphd loop resume\`.`,
        billing: "Add credit to the agent's account, then run `ralphd loop resume`.",
      };
      const fix = fixes[failure.kind] ?? 'Wait, or give the loop another agent with `--fallback`.';
      return setback('held', message, { kind: 'refused', agent: name, account: agent.account, failure, fix });
    }
  }
}
