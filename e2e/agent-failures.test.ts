import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SettingsLayer } from '@ralphd/contracts';
import { test } from 'vitest';
import { sharedDaemon } from './harness/for-vitest.ts';
import { processesWith, quickCheck, taskProject } from './harness/index.ts';
import { standInClaude } from './harness/stand-in-claude.ts';
import { resultsOf, transcriptOf } from './harness/transcripts.ts';

const ralphd = sharedDaemon({ ANTHROPIC_API_KEY: 'made-up-key' });

/** One task, whose first session writes a draft and then runs `first`. Later ones only claim. */
async function afterFirstSession(first: string, flags: SettingsLayer = {}) {
  const project = taskProject(['A']);
  const agent = standInClaude(`if [ $TRY = 1 ]; then touch draft.txt\n${first}\nelse claim; fi`);
  const loop = await ralphd.run({ path: project.path, flags: { ...agent.flags, checks: [quickCheck], ...flags } });
  const [{ attempts }] = await ralphd.api.listTasks({ loopId: loop.id });
  const keptDraft = project.git('ls-tree', '--name-only', loop.branch).includes('draft.txt');
  const story = { results: await resultsOf(ralphd, loop.id), attempts, keptDraft, left: processesWith(agent.folder) };
  return { agent, loop, story };
}

const limitSentence = "You've hit your limit · resets 1am (Europe/Oslo)";
const telemetry = '{"type":"rate_limit_event","rate_limit_info":{"status":"allowed","overageStatus":"rejected"}}';
const strays = `perl -MPOSIX -e 'setsid; sleep 600' "$STATE" & perl -e '$SIG{TERM} = "IGNORE"; sleep 600' "$STATE" &`;

test.concurrent.for<[string, string, SettingsLayer, string[], number]>([
  ['a crash keeps the work and spends one attempt', 'kill -9 $$', {}, ['crashed', 'landed'], 1],
  ['an error that exits 0 is a crash', `fail 'API Error: 400 bad block' 0`, {}, ['crashed', 'landed'], 1],
  [
    'an overload backs off and spends nothing',
    `fail 'API Error: 529 Overloaded' 1`,
    { maxIterations: 1 },
    ['held', 'landed'],
    0,
  ],
  ['a full context gets a fresh session', `fail 'Prompt is too long' 1`, {}, ['interrupted', 'landed'], 0],
  [
    'silence is a timeout, whatever a tool said before it',
    `call_tool; tool_says "${limitSentence}"; wait_for never`,
    { idleTimeout: '3s' },
    ['timed-out', 'landed'],
    1,
  ],
  [
    'a session past its time keeps its work',
    `call_tool; printf '{"type":"assis'; wait_for never`,
    { timeout: '3s' },
    ['timed-out', 'landed'],
    1,
  ],
  [
    'a quiet tool call may outlast the idle timeout',
    'call_tool; sleep 4; tool_says ok; claim',
    { idleTimeout: '3s' },
    ['landed'],
    0,
  ],
  ['an agent that has finished but stays is ended, and judged as usual', 'claim; wait_for never', {}, ['landed'], 0],
  [
    'children that hold its output, left its session or ignore SIGTERM end with it',
    `${strays} claim`,
    {},
    ['landed'],
    0,
  ],
  [
    'an agent that backgrounds its tests and leaves keeps its edits',
    `${strays} finish 'Waiting for the tests.'`,
    {},
    ['kept', 'landed'],
    1,
  ],
  [
    "a limit in a tool's output, or in routine telemetry, is no limit",
    `emit '${telemetry}'; call_tool; tool_says "${limitSentence}"; claim`,
    {},
    ['landed'],
    0,
  ],
])('%s', async ([, first, flags, results, attempts], { expect }) => {
  const { story, agent } = await afterFirstSession(first, flags);

  expect(story).toEqual({ results, attempts, keptDraft: true, left: [] });
  expect(readFileSync(join(agent.folder, 'arguments'), 'utf8')).not.toMatch(/--resume|--continue/);
});

test.concurrent('stray bytes are kept as text, and fail nothing', async ({ expect }) => {
  const { story, loop } = await afterFirstSession(String.raw`
    echo '{"type":"result","is_error":true,"result":"Not logged in"}' >&2
    echo 'not JSON'; emit '{"type":"from_the_future"}'
    printf '{"type":"assistant","message":{"content":[{"type":"text","text":"\360\237'; sleep 0.3; printf '\216\211"}]}}\n'
    claim`);

  expect(story.results).toEqual(['landed']);
  const [{ id }] = await ralphd.api.listIterations({ loopId: loop.id });
  expect(await (await ralphd.api.downloadTranscript({ iterationId: id })).text()).toMatch(
    /not JSON.*from_the_future.*🎉/s,
  );
});

test.concurrent("a subscriber's agent does not get the API key in the shell", async ({ expect }) => {
  const { loop } = await afterFirstSession('say "key=[$ANTHROPIC_API_KEY]"; claim');

  expect(await transcriptOf(ralphd, loop.id, 1)).toContain('key=[]');
});

test.concurrent('an agent that cannot run ends the loop at once, and fails no task', async ({ expect }) => {
  const { story, loop } = await afterFirstSession(`echo "error: unknown option '--nope'" >&2; exit 1`);

  expect(loop).toMatchObject({ state: 'incomplete', exitCode: 4, reason: expect.stringContaining('--nope') });
  expect(story).toMatchObject({ results: ['crashed'], attempts: 0 });
});

test.concurrent('one denied command only warns; denials with no progress ask a person', async ({ expect }) => {
  const denied = `',"permission_denials":[{"tool_name":"Bash","tool_input":{"command":"npm install left-pad"}}]'`;
  const agent = standInClaude(
    `if [ $TASK = A ]; then touch A.txt; claim ${denied}; else finish 'I could not.' ${denied}; fi`,
  );

  const loop = await ralphd.run({ path: taskProject(['A', 'B']).path, flags: agent.flags });

  expect(loop).toMatchObject({ state: 'waiting', exitCode: 2, tasks: { done: 1, waiting: 1 } });
  expect((await ralphd.judgment(loop.id)).question).toContain('npm install left-pad');
  expect(await ralphd.events(loop.id)).toContainEqual(expect.stringMatching(/^Iteration 1 ended.*left-pad/));
});

test.concurrent('a prompt of a megabyte reaches an agent that writes one before it reads', async ({ expect }) => {
  const project = taskProject([], { 'PROMPT.md': 'Do it well.\n'.repeat(90_000) });
  const agentCommand = 'yes | head -c 1000000; wc -c > size.txt; echo "<promise>COMPLETE</promise>"';

  const loop = await ralphd.run({
    path: project.path,
    flags: { agent: 'command', agentCommand, sandbox: 'none', promptFile: 'PROMPT.md' },
  });

  expect(loop.state).toBe('complete');
  expect(Number(project.git('show', `${loop.branch}:size.txt`))).toBeGreaterThan(1_080_000);
});
