import { Settings, type SettingsLayer } from '@ralphd/contracts';
import { describe, expect, test } from 'vitest';
import { steps } from '../flows/steps.ts';
import { strategies } from '../strategies/index.ts';
import type { Step } from '../work.ts';
import { agentChoices } from './agent-choice.ts';
import { limitsOf, reachedLimit } from './limits.ts';
import { type Intent, mayStart, type Situation, standingOf } from './standing.ts';
import { backOffMs, nextProbeAt } from './waits.ts';

describe('the choice of agent', () => {
  const choose = (layer: SettingsLayer, situation = {}) =>
    agentChoices({
      settings: Settings.parse(layer),
      agent: 'claude',
      role: 'worker',
      asked: [],
      attempts: 0,
      ...situation,
    });

  test("a task's choice goes over its role's, and the role's over the loop's", () => {
    const layer = { tier: 'low', thinking: true, roles: { worker: { tier: 'med', model: 'of-role' } } } as const;

    expect(choose(layer)).toEqual([{ agent: 'claude', tier: 'med', model: 'of-role', thinking: true }]);
    expect(choose(layer, { asked: [{ tier: 'high' }] })).toEqual([{ agent: 'claude', tier: 'high', thinking: true }]);
    expect(choose(layer, { role: 'reviewer' })).toEqual([{ agent: 'claude', tier: 'low', thinking: true }]);
  });

  test("a fallback keeps the tier, but not another vendor's model", () => {
    expect(choose({ model: 'opus', tier: 'high', fallback: ['claude', 'codex'] })).toEqual([
      { agent: 'claude', model: 'opus', tier: 'high' },
      { agent: 'codex', tier: 'high' },
    ]);
  });

  test('each failed attempt steps up one tier, when asked for', () => {
    const tiers = (escalate: boolean) =>
      [0, 1, 2, 3].map((attempts) => choose({ tier: 'low', escalate }, { attempts })[0]?.tier);

    expect(tiers(true)).toEqual(['low', 'med', 'high', 'high']);
    expect(tiers(false)).toEqual(['low', 'low', 'low', 'low']);
  });
});

describe('waits', () => {
  const now = 1_000_000_000;
  const limit = (resetsAt?: number) => ({ kind: 'usage-limit' as const, message: '', resetsAt });

  test('a back-off doubles up to five minutes, and jitter adds at most a quarter', () => {
    expect([0, 1, 2, 20, 5000].map((failures) => backOffMs('overload', failures, 0))).toEqual([
      2000, 4000, 8000, 300_000, 300_000,
    ]);
    expect(backOffMs('overload', 0, 0.9999)).toBe(2500);
  });

  test('a probe comes after the stated reset, by a margin that grows while resets prove false', () => {
    expect([0, 1, 2, 9].map((failed) => nextProbeAt(limit(now + 5), failed, now, 0) - now - 5)).toEqual([
      2000, 16_000, 128_000, 600_000,
    ]);
  });

  test.each([undefined, now - 600_000])('a reset of %s gives neither a hot loop nor a day of waiting', (resetsAt) => {
    expect([0, 1, 20].map((failed) => nextProbeAt(limit(resetsAt), failed, now, 0) - now)).toEqual([
      30_000, 60_000, 1_800_000,
    ]);
  });
});

describe('limits', () => {
  const nothing = { spentIterations: 0, idleIterations: 0, costUsd: null, tokens: 0, workedMs: 0 };
  const limits = limitsOf(strategies.prompt, Settings.parse({ maxBudgetUsd: 5, maxTokens: 100, maxTime: '1m' }), 0);

  test.each([
    ['costUsd', 5, true],
    ['tokens', 100, true],
    ['workedMs', 60_000, true],
    ['idleIterations', 3, false],
    ['spentIterations', 10, false],
  ])('%s reaches its limit at %i, and not before', (measure, amount, budget) => {
    expect(reachedLimit({ ...nothing, [measure]: amount - 1 }, limits, 3)).toBeNull();
    expect(reachedLimit({ ...nothing, [measure]: amount }, limits, 3)).toMatchObject({ budget });
  });
});

describe('what may start', () => {
  const kinds: Record<string, Step> = {
    worker: steps.taskWorker,
    reviewer: steps.reviewer,
    land: { kind: 'land' },
    release: { kind: 'release' },
  };
  const reason = '';

  test.each<[string, Intent, boolean | null, string[]]>([
    ['running', { kind: 'run' }, null, ['worker', 'reviewer', 'land', 'release']],
    ['a pause', { kind: 'pause', reason }, null, ['reviewer', 'land']],
    ['a stop', { kind: 'stop', now: false, reason }, null, ['reviewer', 'land']],
    ['the iteration limit', { kind: 'run' }, false, ['reviewer', 'land', 'release']],
    ['a spent budget', { kind: 'run' }, true, ['land', 'release']],
    ['a stop now', { kind: 'stop', now: true, reason }, null, []],
    ['a fault', { kind: 'halt', reason }, null, []],
  ])('under %s', (_, intent, budget, allowed) => {
    const limit = budget === null ? null : { budget, reason };

    expect(Object.entries(kinds).flatMap(([name, step]) => (mayStart(step, intent, limit) ? [name] : []))).toEqual(
      allowed,
    );
  });
});

test.each<[string, Partial<Situation>, string, number | null]>([
  [
    'a usage limit passes by itself',
    { obstacle: { kind: 'hold', hold: { kind: 'usage-limit', agent: 'claude', message: '', fix: '', until: 1 } } },
    'held',
    null,
  ],
  [
    'a login needs a person',
    { obstacle: { kind: 'hold', hold: { kind: 'login', agent: 'claude', message: '', fix: '', until: 1 } } },
    'held',
    5,
  ],
  [
    'a limit with work left is no success',
    { limit: { budget: false, reason: '' }, hasReadyTask: true },
    'incomplete',
    1,
  ],
  ['a question waits', { openJudgments: ['blocked', 'question'] }, 'waiting', 3],
  ["an agent's stop is borne out", { intent: { kind: 'agent-stop', reason: '', openListTasks: 0 } }, 'complete', 0],
  [
    "an agent's stop leaves tasks open",
    { intent: { kind: 'agent-stop', reason: '', openListTasks: 2 } },
    'incomplete',
    1,
  ],
])('standing: %s', (_, facts, state, exitCode) => {
  const idle = {
    limit: null,
    working: false,
    surveying: false,
    hasReadyTask: false,
    obstacle: null,
    openJudgments: [],
  };

  expect(standingOf({ ...idle, intent: { kind: 'run' }, workLeft: () => null, ...facts })).toMatchObject({
    state,
    exitCode,
  });
});
