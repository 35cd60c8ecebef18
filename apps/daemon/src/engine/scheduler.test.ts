import { fileURLToPath } from 'node:url';
import { noTokens } from '@ralphd/agents';
import { type FailureKind, hasEnded, Settings, taskSpec } from '@ralphd/contracts';
import {
  type AgentReport,
  baselineTask,
  resultOf as checkResult,
  type Intent,
  listedTask,
  outcomeTask,
  ratchet,
  type TaskDraft,
} from '@ralphd/core';
import { type Dice, seededDice } from '@ralphd/testkit';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { type LoopRow, openStore } from '../store/index.ts';
import { Clock, heartbeatMs } from './clock.ts';
import { recordResult } from './record-result.ts';
import { recover } from './recover.ts';
import type { Start, StepResult } from './start.ts';
import { tick } from './tick.ts';

// Random task graphs go through the real tick and store. Only the steps' results and the clock are made up.

const store = openStore(':memory:', fileURLToPath(new URL('../../../../drizzle', import.meta.url)), () => {});
const projectId = store.projects.add('/project').id;

function addBareLoop(id: string, fields: Partial<LoopRow>): void {
  const head = { commit: 'c', tree: 't' };
  store.loops.add({
    id,
    projectId,
    name: id,
    branch: id,
    strategy: 'tasks',
    goal: '',
    flags: {},
    settings: Settings.parse({}),
    agent: 'claude',
    expectations: {},
    steering: { standing: '', seen: '' },
    warnings: {},
    checks: [],
    timeByActivity: {},
    intent: { kind: 'run' },
    state: 'running',
    base: head,
    head,

    createdAt: 0,
    verification: 'verified',
    ...fields,
  });
}

function addLoop(id: string, dice: Dice): string[] {
  const settings = Settings.parse({
    parallel: 1 + dice.below(4),
    attempts: 1 + dice.below(3),
    stallAfter: 1000,
    fallback: dice.pick([[], ['codex']]),
  });
  const ids = Array.from({ length: 1 + dice.below(12) }, (_, index) => `T${index}`);
  addBareLoop(id, { settings, allowance: ids.length });
  store.tasks.add(id, baselineTask(), { origin: 'ralphd' });
  for (const [index, task] of ids.entries()) {
    const dependsOn = ids.slice(0, index).filter(() => dice.below(5) === 0);
    const spec = taskSpec({ id: task, title: task, dependsOn, priority: dice.below(3) });
    store.tasks.add(id, listedTask(spec), { origin: 'list' });
  }
  store.tasks.recount(id);
  return ids;
}

function worked(fields: Partial<AgentReport>): StepResult {
  const signals = { claim: true, nearMiss: false, ask: null, trailingQuestion: null, summary: '', finalText: '' };
  const rest = { iterationId: 1, todos: [], changed: true, cutShort: null, denials: [], openListTasks: 0 };
  return { kind: 'worked', report: { ...signals, ...rest, planFaults: [], ...fields } };
}

function landing(flags: string[] = []): StepResult {
  return { kind: 'landed', verification: 'verified', stillRed: [], flags, diff: { from: 't', to: 't' } };
}

function resultOf({ step, agent }: Start, dice: Dice): StepResult {
  if (dice.below(10) === 0)
    return dice.pick([{ kind: 'interrupted' }, { kind: 'fault', message: 'Oh.', fatal: false }]);
  if (agent && dice.below(5) === 0) {
    const failure = { kind: dice.pick<FailureKind>(['usage-limit', 'login', 'billing', 'overload']), message: 'No.' };
    return { kind: 'refused', agent: agent.choice.agent, account: agent.account, failure, fix: '' };
  }
  const crashed = { claim: false, cutShort: { reason: 'It crashed.', blameless: false, crashed: true } };
  if (agent) return worked(dice.pick([{}, {}, {}, {}, { claim: false }, crashed]));
  if (step.kind !== 'survey' && dice.below(6) === 0) return { kind: 'red', failures: [] };
  if (step.kind !== 'land') return { kind: 'green' };
  return landing();
}

function expectAllowed(start: Start, running: Start[], now: number): void {
  const { settings, intent, backOff } = store.loops.get(start.loopId);
  expect(intent.kind).not.toBe('halt');
  expect(start.lane).toBeLessThanOrEqual(settings.parallel);
  expect(running.filter(({ lane, taskId }) => lane === start.lane || taskId === start.taskId)).toEqual([]);
  for (const id of store.tasks.get(start.loopId, start.taskId).dependsOn)
    expect(store.tasks.get(start.loopId, id).status).toBe('done');
  if (!start.agent) return;
  expect(intent.kind).toBe('run');
  expect(backOff?.until ?? 0).toBeLessThanOrEqual(now);
  const hold = store.holds.find(start.agent.account);
  if (!hold) return;
  expect(hold.until).toBeLessThanOrEqual(now);
  expect(hold.probe).toBe(`${start.loopId}/${start.taskId}`);
}

test.each(Array.from({ length: 40 }, (_, seed) => seed))(
  'the scheduler keeps its rules and ends (seed %i)',
  async (seed) => {
    const dice = seededDice(seed);
    const loopId = `loop-${seed}`;
    const ids = addLoop(loopId, dice);
    const intend = (intent: Intent): void => store.loops.update(loopId, { intent });
    const landed: string[] = [];
    let running: Start[] = [];
    let [now, sessions] = [0, 0];

    for (let turn = 0; ; turn++) {
      expect(turn, 'turns before the end').toBeLessThan(2000);
      const { starts, standing } = tick(store, loopId, now);
      for (const start of starts) {
        expectAllowed(start, running, now);
        running.push(start);
      }
      const seq = store.events.lastSeq();
      expect([tick(store, loopId, now).starts, store.events.lastSeq()], 'a second tick').toEqual([[], seq]);
      if (standing === null) break;

      const mishap = dice.below(25);
      if (running.length === 0) {
        // Nothing is running, so the loop must say what it waits for.
        expect(['paused', 'held']).toContain(standing.state);
        if (standing.state === 'paused') intend({ kind: 'run' });
        else now = Math.max(now, standing.resumesAt ?? 0);
      } else if (mishap === 0) intend({ kind: 'pause', reason: 'Paused.' });
      else if (mishap === 1) {
        running = [];
        await recover(store, async () => {});
      } else {
        const [start] = running.splice(dice.below(running.length), 1) as [Start];
        const result = resultOf(start, dice);
        if (result.kind === 'landed') landed.push(start.taskId);
        if (result.kind === 'worked') sessions += 1;
        const probed = store.holds.list().find(({ probe }) => probe === `${loopId}/${start.taskId}`);
        if (probed && result.kind === 'worked') store.holds.remove(probed.id);
        recordResult(store, start, result, now);
      }
    }

    const loop = store.loops.get(loopId);
    const tasks = ids.map((id) => store.tasks.get(loopId, id));
    expect(hasEnded(loop.state)).toBe(true);
    expect(landed.sort()).toEqual(tasks.flatMap(({ id, status }) => (status === 'done' ? [id] : [])).sort());
    expect(loop.state).toBe(landed.length === ids.length ? 'complete' : 'incomplete');
    expect(loop.spentIterations, 'only sessions that worked count').toBe(sessions);
    for (const { status, attempts, unmet } of tasks) {
      if (status === 'failed') expect(attempts).toBe(loop.settings.attempts);
      else if (status !== 'done') expect(unmet, 'a task left open waits on another').toBeGreaterThan(0);
    }
  },
);

describe('near its end, a loop', () => {
  const taskA = listedTask(taskSpec({ id: 'A', title: 'A' }));
  const pause: Intent = { kind: 'pause', reason: 'Paused.' };
  const stop: Intent = { kind: 'stop', now: false, reason: 'Stopped.' };
  let loops = 0;

  /** One lane. `finish` ends the step in hand, and gives the one that starts next. */
  function begin(fields: Partial<LoopRow>, tasks: TaskDraft[] = []) {
    const id = `ending-${loops++}`;
    for (const hold of store.holds.list()) store.holds.remove(hold.id);
    addBareLoop(id, { allowance: 1, ...fields });
    for (const task of tasks) store.tasks.add(id, task, { origin: 'ralphd' });
    let start: Start | undefined;
    const change = (changed: Partial<LoopRow> = {}) => {
      store.loops.update(id, changed);
      start = tick(store, id, 0).starts[0] ?? start;
      return start?.step;
    };
    const finish = (result: StepResult) => {
      recordResult(store, start as Start, result, 0);
      start = undefined;
      return change();
    };
    change();
    return { id, change, finish, row: () => store.loops.get(id) };
  }

  test('stays paused with no work left, and completes once it is resumed', () => {
    const loop = begin({}, [taskA]);
    loop.change({ intent: pause });
    loop.finish(worked({}));
    loop.finish(landing());
    expect(loop.row().state).toBe('paused');
    loop.change({ intent: { kind: 'run' } });
    expect(loop.row().state).toBe('complete');
  });

  test('does not deploy after a stop', () => {
    const settings = Settings.parse({ release: { deploy: 'deploy', approve: false } });
    const loop = begin({ settings, landings: 1 }, [taskA]);
    loop.change({ intent: stop });
    loop.finish(worked({}));
    expect(loop.finish(landing())).toBeUndefined();
    expect(loop.row().state).toBe('stopped');
  });

  test('runs a check that was added to the settings after its last landing', () => {
    const passed = (...commands: string[]) => {
      const results = commands.map((name) =>
        checkResult({ name, command: name, formats: false }, { status: 'passed' }),
      );
      return ratchet([], [], results);
    };
    const loop = begin({ settings: Settings.parse({ checks: ['old'] }), checks: passed('old') }, [taskA]);
    loop.finish(worked({}));
    loop.change({ settings: Settings.parse({ checks: ['old', 'new'] }) });
    expect(loop.finish(landing())).toEqual({ kind: 'survey' });
    loop.change({ checks: passed('old', 'new') });
    expect(loop.row().state).toBe('complete');
  });

  test('asks about each flagged landing, even of a tree that has landed before', () => {
    const loop = begin({ strategy: 'prompt' }, [outcomeTask('Go')]);
    for (const _ of [1, 2]) {
      loop.finish(worked({ claim: false }));
      loop.finish(landing(['A test was removed.']));
    }
    expect(store.judgments.open(loop.id).map(({ kind }) => kind)).toEqual(['flag', 'flag']);
  });

  test('completes without the retrospective that its budget cut off', () => {
    const settings = Settings.parse({ maxBudgetUsd: 1, sprint: { roles: ['engineer'], sprints: 1, blitz: 0 } });
    const loop = begin({ strategy: 'sprint', settings });
    loop.finish(worked({}));
    loop.finish({ kind: 'green' });
    loop.finish(worked({ finalText: '<decision>{"action": "finish", "reason": "Done."}</decision>' }));
    expect(loop.finish(landing())).toMatchObject({ prompt: 'retrospective' });
    loop.change({ costUsd: 1 });
    loop.finish({ kind: 'interrupted' });
    expect(loop.row()).toMatchObject({ state: 'complete', exitCode: 0 });
  });

  test('leaves the next topic parked when it is stopped between sprints', () => {
    const topic = store.topics.add(projectId, 'Speed');
    const loop = begin({
      strategy: 'sprint',
      settings: Settings.parse({ sprint: { fromBacklog: true } }),
      intent: stop,
    });
    expect([loop.row().state, store.topics.get(topic.id).status]).toEqual(['stopped', 'parked']);
  });

  test('starts another sprint after the number of sprints in a cycle was lowered', () => {
    const sprints = (count: number) =>
      Settings.parse({ sprint: { roles: ['engineer'], director: false, sprints: count, cycles: 2 } });
    const loop = begin({ strategy: 'sprint', settings: sprints(2) });
    loop.finish(worked({ changed: false }));
    loop.change({ settings: sprints(1) });
    expect(loop.finish(worked({ changed: false }))).toMatchObject({ role: 'engineer' });
    expect(store.tasks.list(loop.id).map(({ id }) => id)).toEqual(['sprint-1', 'sprint-2', 'sprint-3']);
  });

  test('leaves no hold of its own behind when it is stopped', () => {
    const loop = begin({}, [taskA]);
    loop.finish({ kind: 'environment-changed', agent: 'claude', message: 'A variable is lost.' });
    expect(store.holds.list()).toHaveLength(1);
    loop.change({ intent: stop });
    expect(store.holds.list()).toEqual([]);
  });

  test('shows no iteration as checking after a crash', async () => {
    const loop = begin({}, [taskA]);
    const iterationId = store.iterations.add({
      loopId: loop.id,
      projectId,
      number: 1,
      lane: 1,
      role: 'worker',
      taskId: 'A',
      title: 'A',
      agent: 'claude',
      result: 'checking',
      startedAt: 0,
      startTree: 't',
      head: loop.row().head,
      tokens: noTokens,
      checks: [],
      todos: [],
      timeByActivity: {},
    });
    store.tasks.update(loop.id, 'A', { iterationId });
    await recover(store, async () => {});
    expect(store.iterations.get(iterationId).result).toBe('kept');
  });
});

test('a heartbeat comes however often the loop ticks meanwhile', () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  onTestFinished(() => void vi.useRealTimers());
  addBareLoop('busy', {});
  let rings = 0;
  const clock = new Clock(store, 'busy', () => rings++);
  for (let tenth = 0; tenth < 25; tenth++) {
    clock.wind({ state: 'running', reason: '', resumesAt: null, exitCode: null });
    vi.advanceTimersByTime(heartbeatMs / 10);
  }
  expect(rings).toBe(2);
});
