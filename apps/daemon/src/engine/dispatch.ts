import type { AgentName } from '@ralphd/contracts';
import { type AgentStep, agentChoices, mayStart, type Obstacle } from '@ralphd/core';
import type { HoldRow, LoopRow, Store, TaskRow } from '../store/index.ts';
import { limitReached } from './loop-view.ts';
import { keyOf, type Start } from './start.ts';

/** Surveys run beside the iterations, in a lane of their own. */
export const surveyLane = 0;

/** How far past tasks whose agent is on hold to look for one that can start. */
const lookAhead = 200;

interface Dispatched {
  starts: Start[];
  obstacle: Obstacle | null;
  hasReadyTask: boolean;
}

/** Gives each free lane to the next task in turn that may start. */
export function dispatch(
  store: Store,
  loop: LoopRow,
  running: TaskRow[],
  setupFailed: boolean,
  now: number,
): Dispatched {
  const busy = new Set(running.map(({ lane }) => lane));
  const room = loop.settings.parallel - running.filter(({ lane }) => lane !== surveyLane).length;
  const free = Array.from({ length: loop.settings.parallel }, (_, index) => index + 1)
    .filter((lane) => !busy.has(lane))
    .slice(0, Math.max(room, 0));
  const holds = store.holds.list();
  const ready = store.tasks.ready(loop.id, holds.length > 0 ? lookAhead : free.length + 2);
  const result: Dispatched = {
    starts: [],
    obstacle: null,
    hasReadyTask: ready.some(({ step }) => step.kind !== 'survey'),
  };
  let { spentIterations } = loop;

  for (const task of ready) {
    const { step } = task;
    const lane = step.kind === 'survey' ? surveyLane : (free.find((number) => number === task.lane) ?? free[0]);
    if (lane === undefined || busy.has(lane) || setupFailed) continue;
    if (!mayStart(step, loop.intent, limitReached({ ...loop, spentIterations }))) continue;
    const agent = step.kind === 'agent' ? findAgent(store, loop, task, step, holds, now) : null;
    if (agent && 'kind' in agent) {
      result.obstacle ??= agent;
      continue;
    }
    if (step.kind === 'agent' && step.counts) spentIterations += 1;
    busy.add(lane);
    if (lane !== surveyLane) free.splice(free.indexOf(lane), 1);
    store.tasks.update(loop.id, task.id, { status: 'running', lane });
    result.starts.push({
      loopId: loop.id,
      taskId: task.id,
      step,
      lane,
      agent,
      failuresBefore: loop.backOff?.failures ?? 0,
    });
  }
  if (spentIterations !== loop.spentIterations) store.loops.update(loop.id, { spentIterations });
  return result;
}

export function loopAccount(loopId: string): string {
  return `loop ${loopId}`;
}

function accountOf(agent: AgentName, { settings }: Pick<LoopRow, 'settings'>): string {
  return agent === 'command' ? `command ${settings.agentCommand}` : agent;
}

/** The first agent that isn't on hold. Once a hold's time has come, exactly one step goes through as its probe. */
function findAgent(
  store: Store,
  loop: LoopRow,
  task: TaskRow,
  step: AgentStep,
  holds: HoldRow[],
  now: number,
): Start['agent'] | Obstacle {
  if (loop.backOff && loop.backOff.until > now) return { kind: 'back-off', ...loop.backOff };
  const holdOn = (account: string): HoldRow | undefined => holds.find((hold) => hold.account === account);
  let soonest = holdOn(loopAccount(loop.id));
  if (soonest) return { kind: 'hold', hold: soonest };

  const asked = step.writes ? [task.spec.choice, loop.ownChoice?.choice ?? {}] : [];
  for (const choice of agentChoices({
    settings: loop.settings,
    agent: loop.agent,
    role: step.role,
    asked,
    attempts: task.attempts,
  })) {
    const account = accountOf(choice.agent, loop);
    const hold = holdOn(account);
    if (!hold) return { choice, account };
    if (hold.probe === null && hold.until !== null && hold.until <= now) {
      hold.probe = keyOf({ loopId: loop.id, taskId: task.id });
      store.holds.update(hold.id, { probe: hold.probe });
      return { choice, account };
    }
    if (
      !soonest ||
      (hold.kind === 'usage-limit' && (soonest.kind !== 'usage-limit' || (hold.until ?? 0) < (soonest.until ?? 0)))
    )
      soonest = hold;
  }
  return soonest ? { kind: 'hold', hold: soonest } : null;
}
