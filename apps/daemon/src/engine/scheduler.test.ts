import { fileURLToPath } from 'node:url';
import { type FailureKind, hasEnded, Settings, taskSpec } from '@ralphd/contracts';
import { type AgentReport, baselineTask, type Intent, listedTask } from '@ralphd/core';
import { type Dice, seededDice } from '@ralphd/testkit';
import { expect, test } from 'vitest';
import { openStore } from '../store/index.ts';
import { recordResult } from './record-result.ts';
import { recover } from './recover.ts';
import type { Start, StepResult } from './start.ts';
import { tick } from './tick.ts';

// Random task graphs go through the real tick and store. Only the steps' results and the clock are made up.

const store = openStore(':memory:', fileURLToPath(new URL('../../../../drizzle', import.meta.url)), () => {});
const projectId = store.projects.add('/project').id;

function addLoop(id: string, dice: Dice): string[] {
  const settings = Settings.parse({
    ...{ parallel: 1 + dice.below(4), attempts: 1 + dice.below(3), stallAfter: 1000 },
    fallback: dice.pick([[], ['codex']]),
  });
  const ids = Array.from({ length: 1 + dice.below(12) }, (_, index) => `T${index}`);
  const head = { commit: 'c', tree: 't' };
  store.loops.add({
    ...{ id, projectId, name: id, branch: id, strategy: 'tasks', goal: '', flags: {}, settings, agent: 'claude' },
    ...{ expectations: {}, steering: { standing: '', seen: '' }, warnings: {}, checks: [], timeByActivity: {} },
    ...{ intent: { kind: 'run' }, state: 'running', base: head, head, allowance: ids.length, createdAt: 0 },
    verification: 'verified',
  });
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
  return { kind: 'landed', verification: 'verified', stillRed: [], flags: [], diff: { from: 't', to: 't' } };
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
