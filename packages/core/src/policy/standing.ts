import { exitCodes, type Hold, type JudgmentKind, type LoopState } from '@ralphd/contracts';
import { plural } from '../text.ts';
import type { Step } from '../work.ts';
import type { ReachedLimit } from './limits.ts';

/** What a person, an agent's `stop.md` or a fault has asked of the loop. */
export type Intent =
  | { kind: 'run' }
  | { kind: 'pause'; reason: string }
  /** A pause after a fault of the machine. Not even a check starts, since it would meet the same fault. */
  | { kind: 'halt'; reason: string }
  | { kind: 'stop'; now: boolean; reason: string }
  /** An agent's `stop.md`. The loop is complete only if its work bears that out. */
  | { kind: 'agent-stop'; reason: string; openListTasks: number }
  | { kind: 'abort'; reason: string };

export interface Standing {
  state: LoopState;
  reason: string;
  resumesAt: number | null;
  exitCode: number | null;
}

export function mayStart(step: Step, intent: Intent, limit: ReachedLimit | null): boolean {
  if (intent.kind === 'halt' || mustEnd(step, intent, limit)) return false;
  if (step.kind === 'release') return intent.kind !== 'pause' && intent.kind !== 'stop';
  if (step.kind !== 'agent') return true;
  return !step.counts || (intent.kind === 'run' && limit === null);
}

export function mustEnd(step: Step, intent: Intent, limit: ReachedLimit | null): boolean {
  if (intent.kind === 'abort' || (intent.kind === 'stop' && intent.now)) return true;
  return step.kind === 'agent' && limit?.budget === true;
}

/** Why a ready task didn't start although the loop wants it to. */
export type Obstacle =
  | { kind: 'back-off'; until: number; reason: string }
  | { kind: 'hold'; hold: Pick<Hold, 'kind' | 'agent' | 'message' | 'fix' | 'until'> };

export interface Situation {
  intent: Intent;
  limit: ReachedLimit | null;
  working: boolean;
  surveying: boolean;
  hasReadyTask: boolean;
  obstacle: Obstacle | null;
  openJudgments: JudgmentKind[];
  /** Null if the head is green, and no task or work is left over. */
  workLeft(): string | null;
}

function standing(
  state: LoopState,
  reason = '',
  exitCode: number | null = null,
  resumesAt: number | null = null,
): Standing {
  return { state, reason, exitCode, resumesAt };
}

export function endedStanding(state: 'complete' | 'incomplete', reason: string): Standing {
  return standing(state, reason, state === 'complete' ? exitCodes.complete : exitCodes.workLeft);
}

/** A loop's state follows from its facts; nothing sets it directly. */
export function standingOf(situation: Situation): Standing {
  const { intent, limit, working, surveying, hasReadyTask, obstacle, openJudgments } = situation;
  switch (intent.kind) {
    case 'pause':
    case 'halt':
      return standing(
        'paused',
        working ? `${intent.reason} The iteration in hand finishes first.` : intent.reason,
        working ? null : exitCodes.blocked,
      );
    case 'stop':
      return working ? standing('stopping', intent.reason) : standing('stopped', intent.reason, exitCodes.complete);
    case 'abort':
      return working
        ? standing('stopping', intent.reason)
        : standing('incomplete', intent.reason, exitCodes.preflightFailed);
    case 'agent-stop': {
      if (working || surveying) return standing('stopping', intent.reason);
      const left =
        intent.openListTasks > 0 ? `The list has ${plural(intent.openListTasks, 'open task')}.` : situation.workLeft();
      return left ? endedStanding('incomplete', `${left} ${intent.reason}`) : endedStanding('complete', intent.reason);
    }
    case 'run':
      if (working) return standing('running');
      if (limit && hasReadyTask) return endedStanding('incomplete', limit.reason);
      if (obstacle) return heldBy(obstacle);
      return openJudgments.length > 0 ? waitingFor(openJudgments) : standing('running');
  }
}

function heldBy(obstacle: Obstacle): Standing {
  if (obstacle.kind === 'back-off') return standing('held', obstacle.reason, null, obstacle.until);
  const { kind, agent, message, fix, until } = obstacle.hold;
  if (kind === 'usage-limit') return standing('held', `${agent} is at its usage limit: ${message}`, null, until);
  return standing(
    'held',
    `${agent} is on hold: ${message} ${fix}`,
    kind === 'environment' ? exitCodes.blocked : exitCodes.loginRefused,
    until,
  );
}

function waitingFor(judgments: JudgmentKind[]): Standing {
  const blocked = judgments.every((kind) => kind === 'blocked' || kind === 'setup');
  const reason = judgments.includes('setup')
    ? "The lane's set-up failed."
    : `${plural(judgments.length, 'judgment')} to answer.`;
  return standing('waiting', reason, blocked ? exitCodes.blocked : exitCodes.judgmentOpen);
}
