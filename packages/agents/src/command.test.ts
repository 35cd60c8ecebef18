import { join } from 'node:path';
import { scratchFolder } from '@ralphd/testkit';
import { expect, test } from 'vitest';
import { runSession } from './fixtures/run-session.ts';
import { adapters } from './index.ts';

const { command } = adapters;
const env = {
  PATH: '/usr/bin:/bin',
  HOME: scratchFolder({ 'agent.sh': '', 'my tools/agent.py': '', 'notes/a.txt': '' }),
};

test('gets a large prompt on stdin and its extra arguments as they are, and all it prints is its words', async () => {
  const args = ['a b', "it's", '$(echo no)', '*', 'hi!', '', '~'];
  const { state, failure } = await runSession(command, {
    env,
    agentCommand: 'wc -c; printf "[%s]"\n',
    args,
    prompt: 'x'.repeat(1e6),
  });
  expect([failure, state.finalText.trim()]).toEqual([null, `1000000\n${args.map((it) => `[${it}]`).join('')}`]);
});

test.each([
  ['no-such-program', 'setup'],
  ['echo "Not logged in · Please run /login" >&2; exit 1', 'login'],
  ['echo "Not logged in · Please run /login"; exit 1', 'login'],
  ['echo "5-hour limit reached ∙ resets 2am"; exit 1', 'usage-limit'],
  ['echo "5-hour limit reached ∙ resets 2am"', 'usage-limit'],
  ['echo "Reading the docs."; echo "5-hour limit reached ∙ resets 2am"; exit 1', 'crash'],
  ['echo "Usage limit reached is now handled. <promise>COMPLETE</promise>"', undefined],
  ['exit 3', 'crash'],
  ['echo "Invalid API key" >&2', undefined],
])('%s', async (agentCommand, kind) => {
  expect((await runSession(command, { env, agentCommand })).failure?.kind).toBe(kind);
});

test('says what to set when there is no command', async () => {
  expect(await command.inspect({ env, settings: {} })).toMatchObject({
    installed: false,
    fix: expect.stringContaining('--agent-command'),
  });
});

test('may read the files that it names and the folder of a script, but never the home folder', async () => {
  const agentCommand = `sh ~/agent.sh && python3 "$HOME/my tools/agent.py" --notes=${env.HOME}/notes/a.txt ${env.HOME} / \${}`;
  const { readable } = await command.access({ env, settings: {}, agentCommand });
  expect(readable.filter((path) => !/^\/(usr|bin)/.test(path)).sort()).toEqual(
    ['agent.sh', 'my tools', 'my tools/agent.py', 'notes/a.txt'].map((name) => join(env.HOME, name)),
  );
});
