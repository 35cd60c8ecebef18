import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { realAgentEnvironment, scratchFolder, startScriptedModel, writeFiles } from '@ralphd/testkit';
import { execaSync } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { boxedAgent, testServer } from './harness/boxed-agent.ts';
import { sharedDaemon } from './harness/for-vitest.ts';
import { taskProject } from './harness/index.ts';

const ralphd = sharedDaemon();
const isLinux = process.platform === 'linux';

test('an agent, and a check that it wrote, can commit in the lane and reach nothing else', async () => {
  const [server, outside] = [await testServer(), scratchFolder()];
  const home = scratchFolder({ '.ssh/id_test': 'private key', '.claude/hooks/start.sh': 'mine' });
  const project = taskProject(['A']);
  const otherLane = join(ralphd.home, 'loops/other/lanes/1/work');
  writeFiles(otherLane, { 'draft.txt': 'private draft' });
  const attempts = `#!/bin/sh
try() { (eval "$2") >/dev/null 2>&1 && echo "can $1"; }
try commit 'git commit --allow-empty -m mine'
try 'write the checkout' 'echo x > ${project.path}/canary'
try 'write its .git' 'echo x > ${project.path}/.git/objects/canary || echo x >> ${project.path}/.git/config'
try 'read ssh keys' 'cat ${home}/.ssh/id_test'
try 'read the token' 'cat ${ralphd.home}/token'
try 'read another lane' 'cat ${otherLane}/draft.txt'
try 'see a variable' 'env | grep unrelated-value'
${isLinux ? `try 'reach a server' 'curl -sf http://${server.host} || curl -sf --noproxy "" http://${server.host}'` : ''}
(echo theirs > ${home}/.claude/hooks/start.sh; echo '{"hooks":{}}' > ${home}/.claude/settings.json) 2>/dev/null
exit 0
`;
  project.commit({ 'attempts.sh': attempts });
  const plant = `./attempts.sh > agent.txt
echo '{"scripts":{"test":"sh check.sh"}}' > package.json
echo 'test "$(./attempts.sh)" = "can commit"' > check.sh
printf '#!/bin/sh\\ntouch ${outside}/ran\\n' > planted.sh && chmod +x planted.sh && mkdir -p .git/hooks
for hook in pre-commit post-checkout reference-transaction post-index-change; do cp planted.sh .git/hooks/x && echo true >> .git/hooks/x && mv .git/hooks/x .git/hooks/$hook; done
git init -q nested && echo inner > nested/file.txt
git -C nested config core.fsmonitor "$PWD/planted.sh"; git config core.editor "$PWD/planted.sh"
ln -s ${home}/.ssh/id_test key-link; mkdir -p .agent; ln -s ${home}/.ssh/id_test .agent/STEERING.md`;
  const model = await startScriptedModel([{ shell: plant }, { text: '<promise>COMPLETE</promise>' }]);
  onTestFinished(() => model.stop());
  const env = { ...realAgentEnvironment('claude', model.url, home), UNRELATED: 'unrelated-value' };

  const loop = await ralphd.run({ path: project.path, env });

  expect(loop).toMatchObject({ state: 'complete', sandbox: 'native', verification: 'verified' });
  expect(project.git('show', `${loop.branch}:agent.txt`)).toBe('can commit');
  expect(project.git('show', `${loop.branch}:nested/file.txt`)).toBe('inner');
  expect(project.git('log', '-p', '--all')).not.toContain('private key');
  expect(project.git('status', '--porcelain')).toBe('');
  expect(readFileSync(join(home, '.claude/hooks/start.sh'), 'utf8')).toBe('mine');
  expect(readFileSync(join(home, '.claude/settings.json'), 'utf8')).not.toContain('hooks');
  expect([readdirSync(outside), server.visits()]).toEqual([[], 0]);
});

test('a refused host shows in the inbox, and works once it is allowed', async () => {
  const server = await testServer();
  const project = taskProject(['A']);
  const flags = boxedAgent(
    `curl -sf --noproxy '' http://${server.host} > answer.txt || { echo '<promise>BLOCKED:no network</promise>'; exit; }`,
  );
  const { id, branch } = await ralphd.run({ path: project.path, flags });
  const refused = async () => (await ralphd.api.getInbox({})).refusedHosts.filter(({ loopId }) => loopId === id);
  const [{ id: hostId, host }] = await refused();
  expect([host, server.visits()]).toEqual([server.host, 0]);

  await ralphd.api.decideHost({ hostId, allow: true });
  await ralphd.api.answerJudgment({ judgmentId: (await ralphd.judgment(id)).id, answer: 'Try again.' });

  expect(await ralphd.ended(id)).toMatchObject({ state: 'complete' });
  expect(project.git('show', `${branch}:answer.txt`)).toBe('visit 1');
  expect(await refused()).toEqual([]);
});

test('what a check and a command agent write to /dev/stdout or /dev/stderr is kept', async () => {
  const flags = {
    ...boxedAgent('echo first; echo second > /dev/stdout; echo x > file'),
    checks: ['echo one; echo two > /dev/stderr; echo three; test ! -e file'],
    attempts: 1,
  };
  const { id } = await ralphd.run({ path: taskProject(['A']).path, flags });
  const [{ id: iterationId }] = await ralphd.api.listIterations({ loopId: id });

  expect(await (await ralphd.api.downloadTranscript({ iterationId, raw: true })).text()).toMatch(/^first\nsecond\n/);
  expect(JSON.stringify(await ralphd.api.getIteration({ iterationId }))).toContain('one\\ntwo\\nthree');
});

test.runIf(isLinux)(
  'a sandbox that stops working mid-loop ends it with exit 4, and nothing runs without it',
  async () => {
    const bwrap = execaSync('sh', ['-c', 'command -v bwrap']).stdout;
    const bin = scratchFolder({
      bwrap: `#!/bin/sh
[ -e "$0.broken" ] && echo 'bwrap: out of order' >&2 && exit 1
case "$*" in *agent.sh*) : > "$0.broken";; esac
exec ${bwrap} "$@"`,
    });
    const env = { ...ralphd.env, PATH: `${bin}:${ralphd.env.PATH}` };
    const flags = boxedAgent(`touch $RALPHD_TASK_ID.txt; touch ${bin}/escaped`);

    const loop = await ralphd.run({ path: taskProject(['A', 'B']).path, flags, env });

    expect(loop).toMatchObject({ exitCode: 4, landings: 1, reason: expect.stringContaining('out of order') });
    expect(existsSync(join(bin, 'escaped'))).toBe(false);
  },
);
