import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createRepository } from '@ralphd/testkit';
import { expect, test } from 'vitest';
import { sharedDaemon } from './harness/for-vitest.ts';
import { quickCheck, scriptAgent } from './harness/index.ts';
import { standInClaude } from './harness/stand-in-claude.ts';
import { addedOn } from './harness/strategies.ts';

const ralphd = sharedDaemon();
const prompt = { 'PROMPT.md': 'Do the first open box of plan/plan.md.\n' };
const flags = { promptFile: 'PROMPT.md', checks: [quickCheck] };

test('a workspace runs until its agent writes stop.md, whose text is shown and which never lands', async () => {
  const project = createRepository({ ...prompt, 'plan/plan.md': '- [ ] One\n- [ ] Two\n' });
  const agent = scriptAgent(
    `touch $TRY.txt; perl -0pi -e 's/\\[ \\]/[x]/' plan/plan.md; [ $TRY = 1 ] || echo 'Todo hecho.' > plan/stop.md`,
  );

  const { exitCode, all } = await ralphd.cli(project.path, [
    'run',
    '-n',
    '50',
    '--prompt-file',
    'PROMPT.md',
    '--check',
    quickCheck,
    ...agent.args,
  ]);

  expect(exitCode, all).toBe(0);
  expect(all).toContain('Todo hecho.');
  const [{ branch }] = await ralphd.api.listLoops({ limit: 1 });
  expect(addedOn(project, branch)).toEqual(['1.txt', '2.txt']);
});

test.each([
  ['a task is open', { 'plan/plan.md': '- [ ] One\n' }, 'mkdir -p plan/task; echo Stuck. > plan/task/stop.md'],
  ['a check is red', {}, 'touch broken; echo Stuck. > stop.md'],
  [
    'a check was red all along, and git ignores the file',
    { broken: '', '.gitignore': 'stop.md\n' },
    'echo Stuck. > stop.md',
  ],
])("an agent's stop.md exits 1 when %s", async (_, files, script) => {
  const project = createRepository({ ...prompt, ...files });

  const loop = await ralphd.run({ path: project.path, flags: { ...scriptAgent(script).flags, ...flags } });

  expect(loop).toMatchObject({
    state: 'incomplete',
    exitCode: 1,
    iterations: 1,
    reason: expect.stringContaining('Stuck.'),
  });
});

test("the user's stop.md lets the iteration in hand land, and keeps the next from starting until it is deleted", async () => {
  const project = createRepository(prompt);
  const agent = scriptAgent('touch $TRY.txt; mark working; wait_for go; [ $TRY = 1 ] || claim');
  const { id: loopId } = await ralphd.begin({ path: project.path, flags: { ...agent.flags, ...flags } });
  await agent.reached('working');

  project.write({ 'plan/later/stop.md': 'Lunch.' });
  agent.open('go');

  const stopped = {
    state: 'stopped',
    exitCode: 0,
    iterations: 1,
    landings: 1,
    reason: expect.stringContaining('Lunch.'),
  };
  expect(await ralphd.settled(loopId)).toMatchObject(stopped);
  await ralphd.api.resumeLoop({ loopId });
  expect(await ralphd.settled(loopId)).toMatchObject(stopped);
  rmSync(join(project.path, 'plan/later/stop.md'));
  await ralphd.api.resumeLoop({ loopId });
  expect(await ralphd.settled(loopId)).toMatchObject({ state: 'complete', iterations: 2 });
});

test("`.ralph/.env` is reread as data each iteration, and an agent's own edit changes only tier and thinking", async () => {
  const env = (tier: string) =>
    `RALPH_TOOL=claude\nRALPH_SWITCH_ON_EXHAUSTION=false\nRALPH_MODEL_CAPABILITY=${tier}\nRALPH_CLAUDE_MODEL_HIGH=big\nX=$(touch ran)\n`;
  const project = createRepository({ ...prompt, '.ralph/.env': env('low') });
  const agent = standInClaude(`touch $TRY.txt; case $TRY in
    1) printf 'RALPH_MODEL_CAPABILITY=high\\nRALPH_TOOL=codex\\nRALPH_CLAUDE_MODEL_HIGH=mine\\n' > "$RALPH_LOCAL_DIR/.env" ;;
    2|3) mark at-$TRY; wait_for go-$TRY ;;
    4) claim; exit ;;
  esac; finish Done.`);
  const { agent: _, ...standIn } = agent.flags;
  const { id, branch } = await ralphd.begin({ path: project.path, flags: { ...standIn, ...flags } });

  for (const [iteration, tier] of [
    [2, 'med'],
    [3, 'enormous'],
  ] as const) {
    await agent.reached(`at-${iteration}`);
    project.write({ '.ralph/.env': env(tier) });
    agent.open(`go-${iteration}`);
  }

  expect(await ralphd.settled(id)).toMatchObject({
    state: 'complete',
    warnings: [expect.stringContaining('RALPH_MODEL_CAPABILITY')],
  });
  const models = readFileSync(join(agent.folder, 'arguments'), 'utf8').match(/(?<=--model[ =])\S+/g);
  expect(models).toEqual(['haiku', 'big', 'sonnet', 'sonnet']);
  expect(project.git('diff', '--name-only', 'main', branch)).toBe('1.txt\n2.txt\n3.txt\n4.txt');
  expect(readdirSync(project.path)).not.toContain('ran');
});
