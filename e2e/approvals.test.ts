import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { realAgentEnvironment, scratchFolder, startScriptedModel, writeFiles } from '@ralphd/testkit';
import { execaSync } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { boxedAgent } from './harness/boxed-agent.ts';
import { ownDaemon, sharedDaemon } from './harness/for-vitest.ts';
import { taskProject, until } from './harness/index.ts';

const ralphd = sharedDaemon();

function preflightOf({ path }, env = {}, flags = boxedAgent('')) {
  const request = { path, flags, env: { ...ralphd.env, ...env } };
  const items = () => ralphd.api.runPreflight(request);
  const waiting = async () => (await items()).flatMap(({ grant }) => grant ?? []);
  return {
    request,
    waiting,
    reds: async () => (await items()).filter(({ status }) => status === 'fail').map(({ name }) => name),
    async approveAll() {
      const { id: projectId } = await ralphd.api.openProject({ path });
      for (const grant of await waiting()) await ralphd.api.approveGrant({ projectId, grant });
    },
  };
}

test("a repository's settings widen nothing until they are approved, and a change asks again", async () => {
  const ran = join(scratchFolder(), 'ran');
  const project = taskProject(['A'], {
    'ralphd.yaml': 'sandbox: none\npreflight:\n  probes: [{ name: mine, command: sh probe.sh }]\n',
    'probe.sh': `touch ${ran}`,
  });
  const preflight = preflightOf(project);

  expect(await preflight.reds()).toEqual(['Run with no sandbox', 'Run `sh probe.sh`']);
  await expect(ralphd.api.startLoop(preflight.request)).rejects.toMatchObject({ kind: 'preflight' });
  expect(existsSync(ran)).toBe(false);

  await preflight.approveAll();
  expect([await preflight.reds(), existsSync(ran)]).toEqual([[], true]);

  project.write({ 'probe.sh': 'echo changed' });
  expect(await preflight.reds()).toEqual(['Run `sh probe.sh`']);
});

test('an agent command that waits for approval is the only red item', async () => {
  const project = taskProject(['A'], { 'ralphd.yaml': 'agent: command\nagentCommand: my-agent' });

  expect(await preflightOf(project, {}, {}).reds()).toEqual(['Use `my-agent` as the agent']);
});

test('the agent is found while the other probes run', async () => {
  const bin = scratchFolder({ claude: '#!/bin/sh\nuntil [ -e "$0.probed" ]; do sleep 0.05; done; echo 9.9.9' });
  const flags = { preflight: { probes: [{ name: 'mine', command: `touch ${bin}/claude.probed` }] } };
  const { request } = preflightOf(taskProject(['A']), { PATH: `${bin}:${ralphd.env.PATH}` }, flags);

  expect((await ralphd.api.runPreflight(request))[0].detail).toContain('claude 9.9.9');
});

test('one approval never stands in for another', async () => {
  const project = taskProject(['A'], {
    'package.json': JSON.stringify({ scripts: { 'env:validate': 'node -e 0' } }),
    'ralphd.yaml': 'release: { env: [VERCEL_TOKEN] }\n',
  });
  const preflight = preflightOf(project, { VERCEL_TOKEN: 'made-up' });
  const command = (await preflight.waiting()).find(({ key }) => key.startsWith('run:')).key.slice('run:'.length);
  await preflight.approveAll();

  const settings = { access: { env: ['VERCEL_TOKEN'] }, preflight: { probes: [{ name: 'mine', command }] } };
  project.write({ 'ralphd.yaml': JSON.stringify(settings) });

  expect(await preflight.reds()).toEqual(['Pass VERCEL_TOKEN into the sandbox', `Run \`${command}\``]);
});

test('a path that is a link out of the repository is shown as where it leads', async () => {
  const [project, outside] = [taskProject(['A'], { 'ralphd.yaml': 'access: { read: [docs] }' }), scratchFolder()];
  symlinkSync(outside, join(project.path, 'docs'));

  expect(await preflightOf(project).reds()).toEqual([`Read docs (a link to ${outside})`]);
});

test('a Next.js, Neon and Vercel project is red until mended; then its grants work in the sandbox and are never stored', async () => {
  const bin = scratchFolder({
    neonctl: '#!/bin/sh\ngrep -q token "$HOME/.config/neonctl/credentials.json"',
    vercel: '#!/bin/sh\nexit 1',
  });
  const HOME = scratchFolder({ '.config/neonctl/credentials.json': '{"token":"s3cret-login"}' });
  const project = taskProject(['A'], {
    '.gitignore': '.env.local\n',
    'vercel.json': '{}',
    'package.json': JSON.stringify({ dependencies: { next: '16', '@neondatabase/serverless': '1' } }),
    'config.ts': `import { configSchema, server } from 'better-env/config-schema';
export const config = configSchema('App', {
  url: server({ env: 'DATABASE_URL' }),
  secret: server({ env: 'BETTER_AUTH_SECRET' }),
  extra: server({ env: 'EXTRA', optional: true }),
});`,
  });
  const env = {
    HOME,
    PATH: `${bin}:${ralphd.env.PATH}`,
    BETTER_AUTH_SECRET: 's3cret-auth',
    VERCEL_TOKEN: 's3cret-deploy',
  };
  const preflight = preflightOf(project, env, {
    ...boxedAgent(`echo \${#DATABASE_URL} \${#BETTER_AUTH_SECRET} \${#VERCEL_TOKEN} > lengths.txt`),
    setup: false,
    checks: ['neonctl me'],
  });
  expect(await preflight.reds()).toEqual([
    'Neon login',
    'console.neon.tech',
    'oauth2.neon.tech',
    'DATABASE_URL',
    'BETTER_AUTH_SECRET',
  ]);

  const url = 'postgres://me:s3cret-db@db.example.test/app';
  project.write({ '.env.local': `DATABASE_URL=${url}\n` });
  await preflight.approveAll();
  const loop = await ralphd.run(preflight.request);

  expect(loop).toMatchObject({ state: 'complete', verification: 'verified' });
  expect(project.git('show', `${loop.branch}:lengths.txt`)).toBe(`${url.length} 11 0`);
  expect(execaSync('grep', ['-rl', 's3cret', ralphd.home], { reject: false })).toMatchObject({ exitCode: 1 });
});

test('a variable that a restart loses is a hold, until the loop is resumed with it', async () => {
  const own = await ownDaemon();
  const project = taskProject(['A']);
  const flags = {
    ...boxedAgent(
      `[ $RALPHD_ITERATION = 1 ] && echo '<promise>DECIDE:Go on?</promise>' && exit; echo $SERVICE_KEY > key`,
    ),
    access: { env: ['SERVICE_KEY'] },
  };
  const env = { ...own.env, SERVICE_KEY: 'made-up' };
  const { id, branch } = await own.run({ path: project.path, flags, env });
  await own.stop();
  await own.start();

  await own.api.answerJudgment({ judgmentId: (await own.judgment(id)).id, answer: 'Yes' });
  const hold = await until('a hold', async () => (await own.api.getInbox({})).holds[0]);
  expect(hold).toMatchObject({ kind: 'environment', message: expect.stringContaining('SERVICE_KEY') });
  expect(await own.api.listIterations({ loopId: id })).toHaveLength(1);

  await own.api.resumeLoop({ loopId: id, env });
  expect(await own.ended(id)).toMatchObject({ state: 'complete' });
  expect(project.git('show', `${branch}:key`)).toBe('made-up');
});

test('a change of who pays is a hold, and the new payer is not billed', async () => {
  const model = await startScriptedModel([{ text: '<promise>DECIDE:Go on?</promise>' }]);
  onTestFinished(() => model.stop());
  const { ANTHROPIC_API_KEY, ...env } = realAgentEnvironment('claude', model.url);
  const subscribed = { ...env, CLAUDE_CODE_OAUTH_TOKEN: 'made-up-login' };
  const project = taskProject(['A']);
  const { id } = await ralphd.run({ path: project.path, flags: { agent: 'claude' }, env: subscribed });
  const payers = () => model.requests.map(({ headers }) => headers['x-api-key'] ?? headers.authorization);

  writeFiles(env.HOME, { '.claude/settings.json': JSON.stringify({ env: { ANTHROPIC_API_KEY } }) });
  await ralphd.api.answerJudgment({ judgmentId: (await ralphd.judgment(id)).id, answer: 'Yes' });

  const hold = await until('a hold', async () => (await ralphd.api.getInbox({})).holds[0]);
  expect(hold).toMatchObject({ kind: 'environment', message: expect.stringContaining('Who pays') });
  expect(payers()).toEqual(['Bearer made-up-login']);
});
