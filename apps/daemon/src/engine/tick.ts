import { hasEnded } from '@ralphd/contracts';
import { endedStanding, mustEnd, type Standing, standingOf, strategies } from '@ralphd/core';
import type { LoopRow, Store } from '../store/index.ts';
import { dispatch, loopAccount } from './dispatch.ts';
import { limitReached, viewOf, workLeft } from './loop-view.ts';
import { recordAction } from './record-action.ts';
import type { Start } from './start.ts';

/** What to do once the tick has committed. */
export interface Effects {
  starts: Start[];
  /** Tasks whose running step must end now. */
  ends: string[];
  /** Null once the loop has ended. */
  standing: Standing | null;
}

/** The one place where a loop moves: the strategy says what each task needs, and shared policy says when. */
export function tick(store: Store, loopId: string, now: number): Effects {
  let loop = store.loops.get(loopId);
  if (hasEnded(loop.state)) return { starts: [], ends: [], standing: null };
  const strategy = strategies[loop.strategy];

  for (
    let actions = strategy.decide(viewOf(store, loop));
    actions.length > 0;
    actions = strategy.decide(viewOf(store, loop))
  ) {
    for (const action of actions) {
      if (action.type === 'end') return conclude(store, loop, endedStanding(action.state, action.reason), [], [], now);
      recordAction(store, loop, action);
    }
    loop = store.loops.get(loopId);
  }

  const limit = limitReached(loop);
  const running = store.tasks.withStatus(loopId, 'running');
  const openJudgments = store.judgments.open(loopId).map(({ kind }) => kind);
  const { starts, ...queue } = dispatch(store, loop, running, openJudgments.includes('setup'), now);
  const steps = [...running, ...starts].map(({ step }) => step.kind);
  const standing = standingOf({
    ...queue,
    intent: loop.intent,
    limit,
    working: steps.some((kind) => kind !== 'survey'),
    surveying: steps.includes('survey'),
    openJudgments,
    workLeft: () => workLeft(store, loop),
  });
  const ends = running.filter(({ step }) => mustEnd(step, loop.intent, limit)).map(({ id }) => id);
  return conclude(store, loop, standing, starts, ends, now);
}

function conclude(
  store: Store,
  loop: LoopRow,
  standing: Standing,
  starts: Start[],
  ends: string[],
  now: number,
): Effects {
  const ended = hasEnded(standing.state);
  const { state, reason, resumesAt, exitCode } = standing;
  if (state !== loop.state || reason !== loop.reason || resumesAt !== loop.resumesAt || exitCode !== loop.exitCode) {
    store.loops.update(loop.id, { ...standing, endedAt: ended ? now : null });
    // A judgment or a hold has told the person already; and a resume that finds nothing to do is no news.
    const justResumed = loop.state === 'paused' && loop.intent.kind === 'run';
    const shown = ended || state === 'paused' || state === 'stopping';
    const level = ended && !justResumed ? 'attention' : shown ? 'info' : 'quiet';
    store.events.add(loop.id, { topic: 'loop', level, text: `The loop is ${state}. ${reason}`.trim() });
  }
  const ownHold = ended ? store.holds.find(loopAccount(loop.id)) : undefined;
  if (ownHold) store.holds.remove(ownHold.id);
  return { starts, ends, standing: ended ? null : standing };
}
