import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { endpoints } from '@ralphd/contracts';
import { realAgentEnvironment, scratchFolder, startScriptedModel } from '@ralphd/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { boxedAgent } from './harness/boxed-agent.ts';
import { sharedDaemon } from './harness/for-vitest.ts';
import { taskProject } from './harness/index.ts';

const ralphd = sharedDaemon();

test("the work of an agent that can't write its .git is committed for it", async () => {
  const project = taskProject(['A', 'B']);
  const flags = boxedAgent('chmod -R a-w .git; git add -A 2> $RALPHD_TASK_ID.txt');

  const loop = await ralphd.run({ path: project.path, flags });

  expect(loop, loop.reason).toMatchObject({ state: 'complete', landings: 2 });
  for (const task of ['A', 'B']) expect(project.git('show', `${loop.branch}:${task}.txt`)).toContain('index.lock');
});

test("an agent that can reach the daemon's port has no token, and is refused", async () => {
  const project = taskProject(['A']);
  const host = `127.0.0.1:${ralphd.env.RALPHD_PORT}`;
  const route = endpoints.answerJudgment[1].replace(/:\w+/, '1');
  const call = `curl -s -o /dev/null -w '%{http_code} ' --json '{"answer":"Yes"}' http://${host}${route}`;
  const agent = boxedAgent(`{ ${call}; ${call} -H "Authorization: Bearer $(cat ${ralphd.home}/token)"; } > answers.txt
env > variables.txt`);

  const { branch } = await ralphd.run({ path: project.path, flags: { ...agent, access: { hosts: [host] } } });

  expect(project.git('show', `${branch}:answers.txt`).trim()).toBe('401 401');
  expect(project.git('show', `${branch}:variables.txt`)).not.toContain(ralphd.token);
});

test("the real Codex has the user's settings and login, and none of their sessions", async () => {
  const shell = 'cat ~/.codex/sessions/mine.jsonl $CODEX_HOME/auth.json > seen.txt; touch ~/.codex/sessions/new';
  const model = await startScriptedModel([{ shell }, { text: '<promise>COMPLETE</promise>' }]);
  onTestFinished(() => model.stop());
  const login = '{"OPENAI_API_KEY":"made-up"}';
  const home = scratchFolder({ '.codex/sessions/mine.jsonl': 'private', '.codex/auth.json': login });
  const project = taskProject(['A']);
  const env = realAgentEnvironment('codex', model.url, home);

  const loop = await ralphd.run({ path: project.path, env, flags: { agent: 'codex' } });

  expect(project.git('show', `${loop.branch}:seen.txt`)).toBe(login);
  expect(readdirSync(join(home, '.codex/sessions'))).toEqual(['mine.jsonl']);
});
