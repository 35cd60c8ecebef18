import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundleEntry, createRepository, realAgentEnvironment, startScriptedModel, writeFiles } from '@ralphd/testkit';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { runSession } from './fixtures/run-session.ts';
import { adapters, estimateCost } from './index.ts';

let runner: string;
beforeAll(async () => {
  runner = await bundleEntry(join(import.meta.dirname, 'sdk-runner.ts'));
});

const todos = [
  { text: 'Write the file', status: 'completed' },
  { text: 'Report', status: 'pending' },
];

describe.each([
  ['claude', 'cli'],
  ['codex', 'cli'],
  ['gemini', 'cli'],
  ['claude', 'sdk'],
  ['codex', 'sdk'],
])('the real %s, through its %s', (agent, via) => {
  async function setUp(script) {
    const model = await startScriptedModel(script);
    onTestFinished(model.stop);
    const env = realAgentEnvironment(agent, model.url);
    const cwd = createRepository().path;
    const sdk = via === 'sdk' ? { runner, searchFrom: [import.meta.dirname] } : undefined;
    const run = (request = {}) => runSession(adapters[agent], { env, sdk, cwd, ...request });
    return { model, env, cwd, run };
  }

  test('tells its words, thinking, tools, todos and usage, then resumes with only the new usage', async () => {
    const { model, cwd, run } = await setUp(({ turn, lastPrompt }) => {
      if (lastPrompt.startsWith('Go on')) return { text: 'Second answer.' };
      const shell = 'echo hello > hello.txt && cat hello.txt';
      return [{ thinking: 'First the file.', text: 'Writing.', shell }, { todos }, { text: 'Done. 日本語 🎉' }][turn];
    });

    const first = await run({ prompt: 'Write hello.txt' });

    expect(first.failure).toBeNull();
    expect(model.requests.map(({ prompt, turn }) => [prompt.trim(), turn])).toEqual(
      [0, 1, 2].map((turn) => ['Write hello.txt', turn]),
    );
    expect(readFileSync(join(cwd, 'hello.txt'), 'utf8')).toBe('hello\n');
    const ofType = (type) => first.entries.filter((entry) => entry.type === type);
    expect(
      ofType('text')
        .map((entry) => entry.text)
        .join(''),
    ).toBe('Writing.Done. 日本語 🎉');
    expect(ofType('thinking').map((entry) => entry.text)).toEqual(agent === 'gemini' ? [] : ['First the file.']);
    const [call] = ofType('tool_call');
    expect(call).toMatchObject({ tool: 'shell', subject: 'echo hello > hello.txt && cat hello.txt' });
    expect(ofType('tool_result')[0]).toMatchObject({ id: call.id, ok: true, output: expect.stringContaining('hello') });
    expect(ofType('todos').at(-1).todos).toEqual(todos);
    expect(ofType('raw')).toEqual([]);
    expect(first.state).toMatchObject({
      finalText: 'Done. 日本語 🎉',
      finished: true,
      tokens: { input: 3000, cacheRead: 600, cacheWrite: 0, output: 150 },
    });
    expect(first.state.costUsd !== null).toBe(adapters[agent].reports === 'cost');
    const cost =
      first.state.costUsd ?? (await estimateCost(first.state.model ?? first.model, agent, first.state.tokens));
    expect(cost).toBeGreaterThan(0);

    const second = await run({ prompt: 'Go on', resume: first.state.sessionId, resumed: first.state });

    expect(second.failure).toBeNull();
    expect(model.requests.at(-1).prompt.trim()).toBe('Write hello.txt');
    expect(second.state).toMatchObject({
      sessionId: first.state.sessionId,
      finalText: 'Second answer.',
      tokens: { input: 1000, cacheRead: 200, cacheWrite: 0, output: 50 },
    });
    expect(second.state.costUsd ?? 0).toBeCloseTo((first.state.costUsd ?? 0) / 3, 6);
  });

  test("writes nothing when read-only, even if the user's arguments skip permissions", async () => {
    const leavePlanMode = [
      { tools: [{ name: 'write_file', args: { file_path: 'plan.md', content: '# Plan' } }] },
      { tools: [{ name: 'exit_plan_mode', args: { plan_filename: 'plan.md' } }] },
    ];
    const steps = [...(agent === 'gemini' ? leavePlanMode : []), { shell: 'touch written' }, { text: 'Reviewed.' }];
    const { cwd, run } = await setUp(steps);
    const args = {
      claude: ['--permission-mode', 'bypassPermissions'],
      codex: ['--dangerously-bypass-approvals-and-sandbox', '--skip-git-repo-check'],
      gemini: ['--approval-mode=yolo', '--skip-trust'],
    }[agent];

    const { failure, state } = await run({ readOnly: true, settings: { args } });

    expect([failure, state.finalText]).toEqual([null, 'Reviewed.']);
    expect(['written', 'plan.md'].filter((name) => existsSync(join(cwd, name)))).toEqual([]);
  });

  test("asks for the tier's model and effort, and offers the project's skills and MCP servers", async () => {
    const { model, cwd, env, run } = await setUp([{ text: 'Hello.' }]);
    const server = { command: 'node', args: [join(import.meta.dirname, 'fixtures/mcp-server.mjs')] };
    const skill = (name) => `---\nname: ${name}\ndescription: Does a thing.\n---\nDo it.\n`;
    const { skillsFolder } = adapters[agent];
    writeFiles(env.HOME, { [`${skillsFolder}/own-skill/SKILL.md`]: skill('own-skill') });
    writeFiles(cwd, {
      [`${skillsFolder}/project-skill/SKILL.md`]: skill('project-skill'),
      '.mcp.json': JSON.stringify({ mcpServers: { demo: server } }),
      '.gemini/settings.json': JSON.stringify({ mcpServers: { demo: server } }),
      '.codex/config.toml': `[mcp_servers.demo]\ncommand = "node"\nargs = ${JSON.stringify(server.args)}\nrequired = true\n`,
    });

    await run({ tier: 'high', thinking: false });

    const [modelName, effort] = {
      claude: ['claude-opus', '"effort":"low"'],
      codex: ['gpt-5.5', '"effort":"low"'],
      gemini: ['gemini-2.5-pro', '"thinkingBudget":128'],
    }[agent];
    expect(model.requests[0].model).toContain(modelName);
    const body = JSON.stringify(model.requests[0].body);
    const mcpServer = agent === 'codex' ? 'demo' : 'ring_bell';
    expect([effort, 'own-skill', 'project-skill', mcpServer].filter((word) => !body.includes(word))).toEqual([]);
  });

  // An SDK adds nothing to a failure, so one that ends the process and one that doesn't are enough for it.
  const kinds = via === 'sdk' ? ['usage-limit', 'login'] : ['usage-limit', 'login', 'billing', 'overload', 'context'];
  test.each(kinds)('names the failure: %s', async (kind) => {
    const { run } = await setUp([{ failure: kind }]);
    const started = Date.now();

    const { failure, state, entries } = await run();

    expect(failure.kind, failure.message).toBe(kind);
    expect(state.doomed).toBe(kind === 'login' || kind === 'billing');
    expect(entries.filter((entry) => entry.type === 'text')).toEqual([]);
    if (kind === 'usage-limit') expect((failure.resetsAt - started) / 3_600_000).toBeCloseTo(1, 1);
  });

  if (via === 'cli') {
    test('calls a flag that it does not know a fault of the set-up', async () => {
      const { run } = await setUp([{ text: 'Hello.' }]);
      expect((await run({ args: ['--no-such-flag'] })).failure).toMatchObject({ kind: 'setup' });
    });
  }
});
