import {
  createRepository,
  type ModelRequest,
  realAgentEnvironment,
  type Script,
  startScriptedModel,
} from '@ralphd/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { ownDaemon } from './harness/for-vitest.ts';
import { landedOn, quickCheck } from './harness/index.ts';

const roleOf = ({ prompt }: ModelRequest) => /^You are (?:the )?(\w+)/m.exec(prompt)?.[1]?.toLowerCase();
const tagged = (tag: string, value: object) => ({ text: `<${tag}>${JSON.stringify(value)}</${tag}>` });
const diffFileIn = (prompt: string) => /diff is in (.+)/.exec(prompt)?.[1] ?? '';

async function setUp(agent: 'claude' | 'codex', script: Script, files: Record<string, string> = {}) {
  const model = await startScriptedModel(script);
  onTestFinished(() => model.stop());
  const ralphd = await ownDaemon(realAgentEnvironment(agent, model.url));
  const project = createRepository({ 'code.txt': 'the old code\n', ...files });
  const sprint = (flags: string) =>
    ralphd.cli(project.path, ['sprint', '--check', quickCheck, '--json', '--no-wait', ...flags.split(' ')]);
  return { model, ralphd, project, sprint };
}

test('the Director sends the Engineer back after a rejection, and each role has its own model', async () => {
  const models = { engineer: 'claude-opus-4-6', reviewer: 'claude-sonnet-4-6', director: 'claude-haiku-4-5' };
  const config = `models:\n  default: ${models.director}\n  roles:\n    engineer: ${models.engineer}\n    reviewer: ${models.reviewer}\n`;
  const { model, project, sprint } = await setUp(
    'claude',
    (request) => {
      const { prompt, turn, body } = request;
      if (roleOf(request) === 'engineer') {
        const work = prompt.includes('Make it sturdy') ? 'sturdy' : 'flimsy';
        return turn === 0 ? { shell: `echo ${work} > work.txt` } : { text: 'Add the missing work' };
      }
      if (roleOf(request) === 'reviewer') {
        const reads = [diffFileIn(prompt), 'code.txt'].map((file_path) => ({ name: 'Read', args: { file_path } }));
        const seen = JSON.stringify(body.messages);
        const approved = seen.includes('+sturdy') && seen.includes('the old code');
        return turn === 0 ? { tools: reads } : tagged('verdict', { approved, reason: 'I read it.' });
      }
      return prompt.includes('It is rejected.')
        ? tagged('decision', { action: 'call', role: 'engineer', instructions: 'Make it sturdy', reason: 'Flimsy.' })
        : tagged('decision', { action: 'continue', reason: 'Fine.' });
    },
    { '.config/ralf/config.yaml': config, 'ralphd.yaml': 'sprint: { retrospective: false }\n' },
  );

  const { exitCode, stdout, all } = await sprint('--agent claude --roles engineer,reviewer --role-budget 4');

  expect(exitCode, all).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ sandbox: 'native', verification: 'verified' });
  const sessions = model.requests.filter(({ turn }) => turn === 0);
  expect(sessions.map(roleOf).join(' ')).toBe('engineer director reviewer director engineer director reviewer');
  expect(Object.fromEntries(model.requests.map((request) => [roleOf(request), request.model]))).toEqual(models);
  expect(project.git('show', `${JSON.parse(stdout).branch}:work.txt`)).toBe('sturdy');
});

test.each(['claude', 'codex'] as const)(
  'a judgment that is answered after a restart resumes the session of %s',
  async (agent) => {
    const { model, ralphd, project, sprint } = await setUp(agent, ({ lastPrompt }) =>
      lastPrompt.includes('Answer: Drop it')
        ? { text: 'Then it goes.' }
        : tagged('judgment_needed', {
            question: 'Keep the table?',
            options: ['Keep it', 'Drop it'],
            context: 'It is unused.',
          }),
    );
    const { exitCode, stdout, all } = await sprint(`--agent ${agent} --roles architect --no-director`);
    expect(exitCode, all).toBe(3);

    await ralphd.kill();
    await ralphd.start();
    const { id } = JSON.parse(stdout);
    await ralphd.cli(project.path, ['judgment', 'answer', String((await ralphd.judgment(id)).id), 'Drop it']);

    expect(await ralphd.settled(id)).toMatchObject({ state: 'complete' });
    expect(model.requests).toHaveLength(2);
    // Only the session's own history holds the question's context.
    expect(JSON.stringify(model.requests[1].body)).toContain('It is unused.');
  },
);

test('a Reviewer on the Codex SDK reads the code and the diff, and cannot write', async () => {
  const { model, project, sprint } = await setUp('codex', (request) => {
    const { prompt, turn } = request;
    if (roleOf(request) === 'engineer')
      return turn === 0 ? { shell: 'echo sturdy > work.txt' } : { text: 'Add the missing work' };
    const shell = `cat code.txt '${diffFileIn(prompt)}'; touch mine.txt || echo refused-$((6 * 7))`;
    return turn === 0 ? { shell } : tagged('verdict', { approved: true });
  });

  const { exitCode, stdout, all } = await sprint(
    '--sdk-provider codex --model gpt-5.4 --roles engineer,reviewer --no-director',
  );

  expect(exitCode, all).toBe(0);
  expect(JSON.stringify(model.requests.at(-1)?.body)).toMatch(/the old code.*\+sturdy.*refused-42/);
  expect(new Set(model.requests.map((request) => request.model))).toEqual(new Set(['gpt-5.4']));
  expect(landedOn(project, JSON.parse(stdout).branch)).toEqual(['Add the missing work']);
});

test('a budget stops a sprint midway, with its work kept', async () => {
  const { ralphd, project, sprint } = await setUp('claude', [
    { shell: 'echo half > work.txt' },
    { shell: 'true', usage: { output_tokens: 200_000 } },
    { hang: true },
  ]);

  const { exitCode, stdout, all } = await sprint(
    '--agent claude --adapter sdk --roles engineer,reviewer --max-budget-usd 1',
  );

  expect(exitCode, all).toBe(1);
  const { id: loopId, branch, reason } = JSON.parse(stdout);
  expect(reason).toContain('The budget of $1 is spent.');
  expect(landedOn(project, branch)).toEqual([]);
  const [engineer, ...others] = await ralphd.api.listIterations({ loopId });
  expect(others).toEqual([]);
  expect((await ralphd.api.getIterationDiff({ iterationId: engineer.id })).patch).toContain('+half');
});
