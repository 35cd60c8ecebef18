import { createRepository, realAgentEnvironment, startScriptedModel } from '@ralphd/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { ownDaemon, sharedDaemon } from './harness/for-vitest.ts';
import { landedOn, quickCheck, scriptAgent } from './harness/index.ts';

const ralphd = sharedDaemon();

async function run(script: string, maxIterations?: number) {
  const [project, agent] = [createRepository(), scriptAgent(script)];
  const flags = { ...agent.flags, checks: [quickCheck], maxIterations };
  const loop = await ralphd.run({ path: project.path, outcome: 'Build it', flags });
  return { agent, loop, landed: landedOn(project, loop.branch) };
}

test('every green iteration lands, claimed or not, and red work waits for its repair', async () => {
  const { loop, landed, agent } = await run(`case $TRY in
    1) touch a; echo 'Add the first part';;
    2) touch b broken; claim;;
    3) rm broken; echo 'Add the second part';;
    4) claim;;
  esac`);

  expect(landed).toEqual(['Add the first part', 'Add the second part']);
  expect(agent.calls()[2].prompt).toContain('found broken');
  expect(loop).toMatchObject({ exitCode: 0, verification: 'verified', iterations: 4 });
});

test('the prompt file is read again for each iteration, and the note that is handed over is bounded', async () => {
  const project = createRepository();
  project.write({ 'PROMPT.md': 'Paint it red\n' });
  const agent = scriptAgent(
    'touch $TRY; if [ $TRY = 1 ]; then mark begun; wait_for go; echo "Next: the doors"; seq 5000; else claim; fi',
  );
  const { id } = await ralphd.begin({ path: project.path, flags: { ...agent.flags, checks: [quickCheck] } });
  await agent.reached('begun');
  project.write({ 'PROMPT.md': 'Paint it blue\n' });
  agent.open('go');
  await ralphd.ended(id);

  const [first, second] = agent.calls().map(({ prompt }) => prompt);
  expect(first).toContain('Paint it red');
  expect(second).toMatch(/Paint it blue[\s\S]*Next: the doors/);
  expect(second.length - first.length).toBeLessThan(2000);
  await ralphd.api.mergeLoop({ loopId: id });
  expect([project.git('status', '--short'), project.git('show', 'HEAD:PROMPT.md')]).toEqual(['', 'Paint it blue']);
});

test('the same words each time are no stall while the files change, and notes alone are one', async () => {
  const working = await run('touch $TRY; echo Working', 5);
  const idling = await run('echo $TRY >> progress.txt; echo Working', 5);

  expect(working.loop).toMatchObject({ exitCode: 1, iterations: 5, landings: 5 });
  expect(idling.loop).toMatchObject({ exitCode: 1, iterations: 3 });
});

test.each([
  ['nothing', 'claim'],
  ['only notes', 'echo $TRY >> progress.txt; claim'],
])('a claim with %s to show for the whole loop needs a reviewer', async (_, script) => {
  const refused = await run(`if [ $ROLE = reviewer ]; then reject 'Nothing is built'; else ${script}; fi`, 2);
  const confirmed = await run(`if [ $ROLE = reviewer ]; then approve; else ${script}; fi`);

  expect([refused.loop.exitCode, confirmed.loop.exitCode]).toEqual([1, 0]);
  expect(refused.agent.calls()[2].prompt).toContain('Nothing is built');
});

test('a claim that does not close the message is explained to the next iteration', async () => {
  const { agent, loop } = await run('touch $TRY; claim; [ $TRY = 2 ] || echo "But there is more to do."');

  expect(agent.calls()[1].prompt).toContain('it did not count');
  expect(loop).toMatchObject({ exitCode: 0, iterations: 2 });
});

test("the real Claude Code's todo list is shown, and its open items reach the next session", async () => {
  const todos = [
    { text: 'Lay the floor', status: 'completed' as const },
    { text: 'Hang the doors', status: 'pending' as const },
  ];
  const prompts = new Set<string>();
  const model = await startScriptedModel(({ prompt, turn }) => {
    prompts.add(prompt);
    return turn === 0 ? { todos, shell: `touch part-${prompts.size}` } : { text: 'Build a part' };
  });
  onTestFinished(() => model.stop());
  const daemon = await ownDaemon(realAgentEnvironment('claude', model.url));

  const flags = { agent: 'claude', maxIterations: 2 } as const;
  const loop = await daemon.run({ path: createRepository().path, outcome: 'Build a shed', flags });

  expect(loop).toMatchObject({ todos, landings: 2 });
  expect([...prompts].at(-1)).toContain('Hang the doors');
  expect([...prompts].at(-1)).not.toContain('Lay the floor');
});
