import { Settings, type SettingsLayer, taskSpec } from '@ralphd/contracts';
import { expect, test } from 'vitest';
import type { Action, LoopView } from '../strategy.ts';
import type { AgentReport, Outcome, TaskState } from '../work.ts';
import { sprintFlow } from './sprint.ts';
import { steps } from './steps.ts';

type Reply = Partial<AgentReport>;

const tagged = (tag: string, value: unknown): Reply => ({ finalText: `<${tag}>${JSON.stringify(value)}</${tag}>` });
const decide = (action: string, more = {}): Reply => tagged('decision', { action, reason: 'Why', ...more });
const verdict = (approved: boolean): Reply => tagged('verdict', { approved, reason: 'Seen' });
const timedOut = { cutShort: { reason: 'It ran too long.', blameless: false, crashed: false } };
const red = { kind: 'red', failures: [{ name: 'test', status: 'failed', excerpt: 'boom' }] } as Outcome;
const usual: Record<string, Reply> = {
  engineer: { changed: true },
  reviewer: verdict(true),
  director: decide('continue'),
};

/** Plays a sprint until it settles or asks. Each step takes its replies in turn, and the last one repeats. */
function play(layer: SettingsLayer, replies: Record<string, Reply[]> = {}, checks: Outcome[] = [{ kind: 'green' }]) {
  const settings = Settings.parse(layer);
  const step = steps.sprintRole(settings.sprint.roles[0] ?? '');
  const task = { id: 's', kind: 'sprint', spec: taskSpec({ id: 's', title: 'S' }), attempts: 0, step, memory: {} };
  const state = task as TaskState;
  const ran: string[] = [];
  const actions: Action[] = [];
  let changed = false;
  const next = <Item>(list: Item[] = []) => (list.length > 1 ? list.shift() : list[0]);
  while (ran.length < 100) {
    const name = state.step.kind === 'agent' ? state.step.prompt : state.step.kind;
    ran.push(name);
    const reply = next(replies[name]) ?? usual[name];
    changed = reply?.changed ?? changed;
    const report = { finalText: '', summary: name, todos: [], denials: [], cutShort: null, changed, ...reply };
    const outcomes: Record<string, unknown> = {
      check: name === 'check' && next(checks),
      land: { kind: 'landed', flags: [] },
    };
    state.outcome = (outcomes[name] ?? { kind: 'worked', report }) as Outcome;
    for (const action of sprintFlow(state, { settings } as LoopView)) {
      actions.push(action);
      if (action.type === 'remember') state.memory = { ...state.memory, ...action.memory };
      if (action.type === 'queue') state.step = action.step;
      if (action.type === 'spend-attempt') state.attempts += 1;
      if (action.type === 'settle' || action.type === 'ask')
        return { ran: ran.join(' '), end: action, actions, step: state.step };
    }
  }
  throw new Error(`The sprint never ended: ${ran.join(' ')}`);
}

const alone = (roles: string[], more = {}): SettingsLayer => ({ sprint: { roles, director: false, ...more } });

test('the Director follows each role, the work lands, and a retrospective closes the sprint', () => {
  expect(play({})).toMatchObject({
    ran: 'product director architect director engineer check director reviewer director land retrospective',
    end: { status: 'done' },
  });
});

test('with no Director, red and rejected work goes back to the Engineer', () => {
  const { ran } = play(alone(['engineer', 'reviewer']), { reviewer: [verdict(false), verdict(true)] }, [
    red,
    { kind: 'green' },
  ]);
  expect(ran).toBe('engineer check engineer check reviewer engineer check reviewer land');
});

test('a Director that finishes early cannot skip the Reviewer, or overrule it', () => {
  const layer = { sprint: { roles: ['engineer', 'reviewer'] } };
  const { ran, end } = play(layer, { director: [decide('finish')], reviewer: [verdict(false)] });
  expect(ran).toBe('engineer check director reviewer director retrospective');
  expect(end).toMatchObject({ status: 'failed', reason: 'The reviewer did not approve its work.' });
});

test('red work does not land, even approved', () => {
  expect(play({}, {}, [red]).end).toMatchObject({ status: 'failed', reason: 'Its checks are red.' });
});

test('work that changes after its approval is reviewed again', () => {
  const director = [decide('continue'), decide('call', { role: 'Engineer', instructions: 'More' }), decide('finish')];
  const { ran } = play({ sprint: { roles: ['engineer', 'reviewer'], retrospective: false } }, { director });
  expect(ran).toBe('engineer check director reviewer director engineer check director reviewer director land');
});

test('the role budget ends a Director that calls for ever, and a sprint that it cut off has failed', () => {
  const director = [decide('call', { role: 'product', instructions: 'Again' })];
  expect(play({ sprint: { roleBudget: 3, retrospective: false } }, { director })).toMatchObject({
    ran: 'product director product director product',
    end: { status: 'failed', reason: 'The engineer did not finish. The budget of 3 role calls is spent.' },
  });
});

test('work that is approved with the last call of the budget lands', () => {
  expect(play(alone(['engineer', 'reviewer'], { roleBudget: 2 })).ran).toBe('engineer check reviewer land');
});

test('each rejection spends an attempt', () => {
  const { ran, end } = play({ ...alone(['engineer', 'reviewer']), attempts: 2 }, { reviewer: [verdict(false)] });
  expect(ran).toBe('engineer check reviewer engineer check reviewer');
  expect(end).toMatchObject({ status: 'failed', reason: expect.stringContaining('no attempt left') });
});

test('what an Engineer left half done never lands', () => {
  expect(play(alone(['engineer']), { engineer: [{ changed: true, ...timedOut }] })).toMatchObject({
    ran: 'engineer engineer engineer',
    end: { status: 'failed' },
  });
});

test.each([
  [['reviewer', 'engineer'], 'reviewer engineer check reviewer land'],
  [['engineer', 'engineer'], 'engineer check land'],
  [['product', 'architect'], 'product architect'],
])('the roles %j come to an end', (roles, ran) => {
  expect(play(alone(roles))).toMatchObject({ ran, end: { status: 'done' } });
});

test.each([
  ['prose', { finalText: 'Go on, I think.' }],
  ['a role that is not in the sprint', decide('call', { role: 'tester', instructions: 'Test' })],
  ['no reason', tagged('decision', { action: 'continue' })],
])('a decision with %s gets one repair, then a judgment', (_, reply) => {
  expect(play({}, { director: [reply] })).toMatchObject({
    ran: 'product director director',
    step: { instructions: expect.stringContaining('Your last decision was invalid') },
    end: { judgment: { kind: 'director', options: ['Go on', 'Finish'] } },
  });
});

test('the retrospective is told of red checks, rejections and stalls', () => {
  const engineer = [timedOut, { changed: true }];
  const director = [decide('call', { role: 'engineer', instructions: 'Mend it' }), decide('continue')];
  const layer = { sprint: { roles: ['engineer', 'reviewer'] } };
  const { step } = play(layer, { engineer, director, reviewer: [verdict(false)] }, [red, { kind: 'green' }]);
  expect(step).toMatchObject({
    instructions: expect.stringMatching(/failed after 4 role calls.*ran too long.*test failed.*rejected the work/s),
  });
});

test('a retrospective can propose nothing that touches a check, the review or the sandbox', () => {
  const changes = [
    ...['checks', 'sandbox', 'review', 'protect', 'sprint.roles', 'access.openNetwork', 'checkTimeout'].flatMap(
      (setting) => [true, false, 'none', '1s', []].map((value) => ({ setting, value })),
    ),
    { role: '../../package', prompt: 'Text' },
    { role: 'signals', prompt: 'Text' },
    { guidance: 'Text', setting: 'sandbox', value: 'none' },
    { setting: 'timeout', value: '90m' },
  ];
  const improvements = changes.map((change) => ({ title: 'A change', reason: 'Why', change }));
  const { actions } = play({}, { retrospective: [tagged('improvements', improvements)] });
  expect(actions.filter(({ type }) => type === 'suggest')).toMatchObject([{ improvement: improvements.at(-1) }]);
});
