import { realAgentEnvironment, scratchFolder, startScriptedModel } from '@ralphd/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { ownDaemon } from './harness/for-vitest.ts';
import { quickCheck, type Ralphd, type ScriptAgent, scriptAgent, taskProject } from './harness/index.ts';
import { standInClaude } from './harness/stand-in-claude.ts';
import { resultsOf } from './harness/transcripts.ts';

const checks = [quickCheck];

function begin(ralphd: Ralphd, agent: ScriptAgent, tasks: string[], flags = {}) {
  return ralphd.begin({ path: taskProject(tasks).path, flags: { ...agent.flags, checks, attempts: 1, ...flags } });
}

async function toldOf(ralphd: Ralphd, loopId: string): Promise<string[]> {
  const events = await ralphd.api.listEvents({ loopId, limit: 1000 });
  return events.filter(({ level, topic }) => level === 'attention' && topic === 'hold').map(({ text }) => text);
}

test('a usage limit holds the agent across loops and a restart, and costs no attempt or iteration', async () => {
  const ralphd = await ownDaemon();
  const agent = standInClaude(
    '[ -e "$STATE/reset" ] || { touch partial-$TASK; hit_limit 3600; }; touch $TASK.txt; claim',
  );
  const project = taskProject(['A', 'B', 'C']);
  const flags = { ...agent.flags, checks, attempts: 1, maxIterations: 3, parallel: 2 };
  const first = await ralphd.begin({ path: project.path, flags });
  const held = await ralphd.loopWhen(first.id, 'to be held', ({ state }) => state === 'held');
  const second = await begin(ralphd, agent, ['D']);

  await ralphd.kill();
  await ralphd.start();

  expect(held.resumesAt).toBeGreaterThan(Date.now() + 3_000_000);
  const { holds } = await ralphd.api.getInbox({});
  expect(holds).toMatchObject([{ agent: 'claude', kind: 'usage-limit', until: held.resumesAt }]);
  expect(await ralphd.api.getLoop({ loopId: second.id })).toMatchObject({ state: 'held', iterations: 0 });
  const other = await begin(ralphd, scriptAgent('touch done.txt; claim'), ['E']);
  expect(await ralphd.settled(other.id)).toMatchObject({ state: 'complete' });
  expect(agent.calls()).toHaveLength(2);

  agent.open('reset');
  await ralphd.api.releaseHold({ holdId: holds[0].id });
  for (const { id } of [first, second]) expect(await ralphd.ended(id)).toMatchObject({ state: 'complete' });
  expect(project.git('ls-tree', '--name-only', first.branch)).toContain('partial-A');
  expect(await toldOf(ralphd, first.id)).toHaveLength(1);
});

test('a refused login is tried once more, told once, and fails no task; then one probe goes first', async () => {
  const ralphd = await ownDaemon();
  const agent = standInClaude(`
    [ -e "$STATE/login" ] || { [ $TRY = 1 ] && mark $TASK && wait_for A && wait_for B && wait_for C; fail 'Not logged in · Please run /login' 0; }
    mark probing; wait_for served; call_tool; mark again-$TASK; wait_for again-A; wait_for again-B; touch $TASK.txt; claim`);
  const { id: loopId } = await begin(ralphd, agent, ['A', 'B', 'C'], { parallel: 3 });

  const held = await ralphd.settled(loopId);
  expect(held).toMatchObject({ state: 'held', exitCode: 5, tasks: { failed: 0 } });
  const refused = (await resultsOf(ralphd, loopId)).length;
  expect(refused).toBeGreaterThan(3);
  expect(await toldOf(ralphd, loopId)).toEqual([expect.stringContaining('ralphd login claude')]);

  agent.open('login');
  await ralphd.api.resumeLoop({ loopId });
  await agent.reached('probing');
  expect(await ralphd.api.getLoop({ loopId })).toMatchObject({ tasks: { running: 1 } });
  expect(await resultsOf(ralphd, loopId)).toHaveLength(refused + 1);
  agent.open('served');
  expect(await ralphd.ended(loopId)).toMatchObject({ state: 'complete' });
});

test("a reviewer's limit notice is neither approval nor a failed attempt, and the loop goes on by itself", async () => {
  const ralphd = await ownDaemon();
  const agent = scriptAgent(`case $ROLE$TRY in
    worker1) touch A.txt; claim ;;
    reviewer1) echo "Claude AI usage limit reached|$(($(date +%s) + 2))" ;;
    *) approve ;;
  esac`);

  const { id } = await begin(ralphd, agent, ['A'], { review: true });

  expect(await ralphd.ended(id)).toMatchObject({ state: 'complete' });
  expect(await resultsOf(ralphd, id)).toEqual(['landed', 'held', 'reported']);
  expect((await ralphd.api.getInbox({})).holds).toEqual([]);
});

test('a lost variable holds the loop until it is resumed from a shell that has it', async () => {
  const ralphd = await ownDaemon();
  const agent = scriptAgent('echo "$SECRET" > secret.txt; [ $TRY = 1 ] && mark working && wait_for never; claim');
  const project = taskProject(['A']);
  const env = { ...ralphd.env, SECRET: 'made-up' };
  const { id: loopId, branch } = await ralphd.begin({
    path: project.path,
    env,
    flags: { ...agent.flags, access: { env: ['SECRET'] } },
  });
  await agent.reached('working');

  await ralphd.stop();
  await ralphd.start();

  expect(await ralphd.settled(loopId)).toMatchObject({ state: 'held', reason: expect.stringContaining('lost SECRET') });
  await ralphd.api.resumeLoop({ loopId, env });
  expect(await ralphd.ended(loopId)).toMatchObject({ state: 'complete' });
  expect(project.git('show', `${branch}:secret.txt`)).toBe('made-up');
});

test('the real Codex takes over at its limit from the real Claude Code, which returns after the reset', async () => {
  let ralphd: Ralphd;
  let limited = true;
  const model = await startScriptedModel(async ({ prompt, turn, model }) => {
    const task = /# Task (\w+):/.exec(prompt)?.[1];
    if (model.includes('claude') && limited) return { failure: 'usage-limit', resetsInSeconds: 3600 };
    if (turn === 0) return { shell: `touch ${task}.txt` };
    limited = false;
    for (const { id } of (await ralphd.api.getInbox({})).holds) await ralphd.api.releaseHold({ holdId: id });
    return { text: '<promise>COMPLETE</promise>' };
  });
  onTestFinished(() => model.stop());
  const home = scratchFolder();
  const { ANTHROPIC_API_KEY: key, ...claude } = realAgentEnvironment('claude', model.url, home);
  ralphd = await ownDaemon({
    ...claude,
    CLAUDE_CODE_OAUTH_TOKEN: key,
    ...realAgentEnvironment('codex', model.url, home),
  });

  const flags = { agent: 'claude' as const, fallback: ['codex' as const], checks, attempts: 1, maxIterations: 2 };
  const loop = await ralphd.run({ path: taskProject(['A', 'B']).path, flags });

  expect(loop, loop.reason).toMatchObject({ state: 'complete', sandbox: 'native' });
  const iterations = await ralphd.api.listIterations({ loopId: loop.id });
  expect(iterations.map(({ agent, result }) => `${agent} ${result}`).reverse()).toEqual([
    'claude held',
    'codex landed',
    'claude landed',
  ]);
});

test('the real Claude Code is not left to retry a 401, and `run --no-wait` exits 5', async () => {
  const model = await startScriptedModel([{ failure: 'login' }]);
  onTestFinished(() => model.stop());
  const ralphd = await ownDaemon(realAgentEnvironment('claude', model.url));

  const { exitCode, all } = await ralphd.cli(taskProject(['A']).path, ['run', '--agent', 'claude', '--no-wait']);

  expect(exitCode, all).toBe(5);
  expect(all).toContain('ralphd login claude');
  const [loop] = await ralphd.api.listLoops({});
  expect(await resultsOf(ralphd, loop.id)).toEqual(['held', 'held']);
  // Left alone, each session would make eleven requests.
  expect(model.requests.length).toBeLessThan(11);
});

test.each(['claude', 'codex'] as const)('the SDK of %s lands a task from inside the sandbox', async (agent) => {
  const model = await startScriptedModel([{ shell: 'touch A.txt' }, { text: '<promise>COMPLETE</promise>' }]);
  onTestFinished(() => model.stop());
  const ralphd = await ownDaemon(realAgentEnvironment(agent, model.url));

  const loop = await ralphd.run({ path: taskProject(['A']).path, flags: { agent, adapter: 'sdk', checks } });

  expect(loop, loop.reason).toMatchObject({ state: 'complete', sandbox: 'native', landings: 1 });
  expect(JSON.stringify(model.requests[0].headers)).toMatch(/sdk[-_]ts/);
});
