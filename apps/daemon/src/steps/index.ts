import { existsSync, readdirSync } from 'node:fs';
import { describeError, hasEnded, UserError } from '@ralphd/contracts';
import { surveyLane } from '../engine/dispatch.ts';
import type { Steps } from '../engine/engine.ts';
import type { Start, StepControl, StepResult } from '../engine/start.ts';
import type { Services } from '../services.ts';
import type { LoopLane } from '../workplace/loop-lane.ts';
import type { Workplace, Workplaces } from '../workplace/workplace.ts';
import { agentStep } from './agent/agent.ts';
import { type StepContext, shownId } from './context.ts';
import { timed } from './judge/check-time.ts';
import { judgeStep } from './judge/judge.ts';
import { surveyStep } from './judge/survey.ts';
import { prepareLane, removeLane } from './lanes/prepare-lane.ts';
import { saveDirtyLanes } from './lanes/reconcile.ts';
import { autoMerge } from './merge.ts';
import { releaseStep } from './release.ts';

const reclaimAfterMs = 30 * 60_000;

/** Runs the engine's steps in their lanes, and looks after the lanes between steps. */
export class LaneSteps implements Steps {
  constructor(
    private readonly services: Services,
    private readonly workplaces: Workplaces,
  ) {}

  async run(start: Start, control: StepControl): Promise<StepResult> {
    try {
      const workplace = await this.workplaces.of(start.loopId);
      if (start.step.kind === 'agent') {
        const { controls } = workplace;
        const { version } = controls;
        await controls.refresh();
        // The tick chose this step before the user's latest edit was known.
        if (controls.version !== version) return { kind: 'interrupted' };
      }
      const lane = workplace.lane(start.lane);
      const result = lane.use(() => this.inLane(workplace, lane, start, control));
      if (start.step.kind === 'agent') setImmediate(() => this.prepareAhead(workplace));
      return await result;
    } catch (error) {
      await this.workplaces
        .of(start.loopId)
        .then(saveDirtyLanes)
        .catch(() => {});
      if (control.signal.aborted) return { kind: 'interrupted' };
      if (!(error instanceof UserError)) console.error(`A step of loop ${start.loopId} failed.`, error);
      return {
        kind: 'fault',
        message: describeFault(error),
        fatal: error instanceof UserError && error.kind === 'preflight',
      };
    }
  }

  async look(loopId: string): Promise<void> {
    const workplace = this.workplaces.peek(loopId);
    if (!workplace || workplace.loop.state === 'paused') return;
    await workplace.controls
      .refresh()
      .catch((error: unknown) => workplace.controls.warn('tasks', describeError(error)));
    for (const lane of workplace.lanes.values()) {
      const idleMs = lane.idleSince === null ? 0 : Date.now() - lane.idleSince;
      if (idleMs > (lane.number === surveyLane ? 0 : reclaimAfterMs))
        this.reclaim(workplace, lane).catch(console.error);
    }
  }

  async release(loopId: string): Promise<void> {
    const lanes = this.services.folders.loop(loopId, 'lanes');
    if (!existsSync(lanes) && !this.workplaces.peek(loopId)) return;
    const workplace = await this.workplaces.of(loopId);
    workplace.abandonPreparation();
    await saveDirtyLanes(workplace);
    const numbers = existsSync(lanes) ? readdirSync(lanes).map(Number).filter(Number.isInteger) : [];
    await Promise.all(numbers.map((number) => this.reclaim(workplace, workplace.lane(number))));
    if (this.workplaces.peek(loopId) === workplace && hasEnded(workplace.loop.state)) this.workplaces.forget(loopId);
  }

  /** A daemon that stopped just after a loop had ended left its lanes behind. */
  async releaseEnded(): Promise<void> {
    const { store, folders } = this.services;
    for (const { id } of store.loops.list({ limit: 100 }).filter(({ state }) => hasEnded(state))) {
      const lanes = folders.loop(id, 'lanes');
      if (existsSync(lanes) && readdirSync(lanes).length > 0) await this.release(id);
    }
  }

  private async inLane(workplace: Workplace, lane: LoopLane, start: Start, control: StepControl): Promise<StepResult> {
    const { store, board } = this.services;
    const { loopId } = start;
    control.signal.throwIfAborted();
    const task = store.tasks.get(loopId, start.taskId);
    const now = Date.now();
    const iterationId = start.step.kind === 'agent' ? null : task.iterationId;
    const shown = { lane: lane.number, iterationId, taskId: shownId(task), title: task.title, role: null, preview: '' };
    board.open(loopId, {
      ...shown,
      activity: start.step.kind === 'agent' ? 'setting up' : 'checking',
      startedAt: now,
      lastOutputAt: now,
    });
    try {
      return await perform(
        { ...control, store, workplace, lane, task, show: (activity) => board.update(loopId, lane.number, activity) },
        start,
      );
    } finally {
      board.close(loopId, lane.number);
    }
  }

  /** Lanes that no task has needed yet are cloned and set up while the first ones work. */
  private prepareAhead(workplace: Workplace): void {
    const { loop, branch } = workplace;
    if (loop.settings.parallel === 1 || workplace.lanes.has(loop.settings.parallel) || hasEnded(loop.state)) return;
    const { open, blocked, running } = this.services.store.tasks.counts(loop.id);
    for (let number = 1; number <= Math.min(loop.settings.parallel, open + blocked + running); number++) {
      if (workplace.lanes.has(number)) continue;
      const context = { workplace, lane: workplace.lane(number), signal: workplace.preparation, show: () => {} };
      // A failure here is met again, and reported, by the first step that takes the lane.
      context.lane.use(() => prepareLane(context, branch.head.tree, branch.head, 'agent')).catch(() => {});
    }
  }

  private reclaim(workplace: Workplace, lane: LoopLane): Promise<void> {
    if (!existsSync(lane.box.root)) return Promise.resolve();
    return lane.use(async () => {
      const unsaved = this.services.store.iterations.unfinished(workplace.site.project.id, workplace.loopId);
      if (existsSync(lane.box.root) && !unsaved.some((iteration) => iteration.lane === lane.number))
        await removeLane({ workplace, lane });
    });
  }
}

async function perform(context: StepContext, { step, agent }: Start): Promise<StepResult> {
  switch (step.kind) {
    case 'agent':
      if (!agent) throw new Error('An agent step was started with no agent.');
      return agentStep(context, step, agent);
    case 'check':
    case 'land':
      return timed(context, () => judgeStep(context, step));
    case 'survey':
      return surveyStep(context);
    case 'release':
      return releaseStep(context);
    case 'merge':
      await autoMerge(context.workplace);
      return { kind: 'green' };
  }
}

function describeFault(error: unknown): string {
  const message = describeError(error);
  return /ENOSPC|SQLITE_FULL|disk is full|No space left/i.test(message) ? 'The disk is full.' : message;
}
