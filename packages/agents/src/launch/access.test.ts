import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { realAgentEnvironment, scratchFolder, writeFiles } from '@ralphd/testkit';
import { describe, expect, test } from 'vitest';
import { adapters } from '../index.ts';

const { PATH } = realAgentEnvironment('claude', 'http://127.0.0.1:9');

/** A user with the real CLIs and this home folder. */
function user(files = {}, variables = {}, settings = {}) {
  return { env: { PATH, HOME: scratchFolder(files), ...variables }, settings };
}

const covers = (folders, path) => folders.some((folder) => `${path}/`.startsWith(`${folder}/`));

const claudeLogin = { accessToken: 'made-up', refreshToken: 'made-up', expiresAt: 4e12, scopes: ['user:inference'] };

describe.each([
  ['claude', 'ANTHROPIC_API_KEY', { '.claude/.credentials.json': JSON.stringify({ claudeAiOauth: claudeLogin }) }],
  ['codex', 'CODEX_API_KEY', { '.codex/auth.json': '{"OPENAI_API_KEY":"made-up-stored"}' }],
  ['gemini', 'GEMINI_API_KEY', { '.gemini/oauth_creds.json': '{}' }],
])('who pays for %s', (agent, variable, login) => {
  const adapter = adapters[agent];
  const key = { [variable]: 'made-up-key' };

  test('an inherited key is withheld from a user who is logged in, unless they ask for it', async () => {
    const withheld = await adapter.access(user(login, key));
    expect(withheld.env).not.toHaveProperty(variable);
    expect(withheld.payer).not.toBe('api-key');
    expect(await adapter.access(user(login, key, { useApiKey: true }))).toMatchObject({ payer: 'api-key', env: key });
  });

  test('a key that is the one way to log in is passed and named, and no other variable is', async () => {
    const context = user(
      {},
      { ...key, GITHUB_TOKEN: 'secret', AWS_SECRET_ACCESS_KEY: 'secret', CLAUDE_CODE_SSE_PORT: 'secret' },
    );
    const { env } = await adapter.access(context);
    expect(env).toMatchObject(key);
    expect(Object.values(env)).not.toContain('secret');
    expect(await adapter.inspect(context)).toEqual({
      installed: true,
      version: expect.stringMatching(/^\d+\.\d+\.\d+$/),
      loggedIn: true,
      payer: `the key in ${variable}`,
      fix: null,
    });
  });

  test('with no login or no CLI, the fix is the exact command', async () => {
    const fix = adapter.loginCommand(user()).join(' ');
    expect(await adapter.inspect(user())).toMatchObject({ installed: true, loggedIn: false, fix });
    expect(await adapter.inspect(user({}, { PATH: scratchFolder() }))).toMatchObject({
      installed: false,
      fix: expect.stringMatching(/^npm install -g @/),
    });
  });
});

test('an unexpected answer to the login question is no refusal', async () => {
  const context = user({}, { PATH: scratchFolder({ claude: '#!/bin/sh\necho hello' }) });
  expect(await adapters.claude.inspect(context)).toMatchObject({ installed: true, loggedIn: true, version: null });
});

test.each([
  ['claude', {}, { ANTHROPIC_BASE_URL: 'http://127.0.0.1:8080/v1', ANTHROPIC_API_KEY: 'k' }, '127.0.0.1:8080'],
  [
    'claude',
    { '.claude/settings.json': '\uFEFF{"env":{"ANTHROPIC_BASE_URL":"https://llm.example.com"}}' },
    {},
    'llm.example.com',
  ],
  ['claude', {}, { CLAUDE_CODE_USE_BEDROCK: '1', AWS_REGION: 'eu-west-1' }, 'bedrock-runtime.eu-west-1.amazonaws.com'],
  ['claude', {}, { CLAUDE_CODE_USE_VERTEX: '1', CLOUD_ML_REGION: 'us-east5' }, 'us-east5-aiplatform.googleapis.com'],
  [
    'codex',
    { '.codex/config.toml': 'model_provider="x"\r\n[model_providers.x]\r\nbase_url="https://llm.example.com:8443"' },
    {},
    'llm.example.com:8443',
  ],
  [
    'gemini',
    { '.gemini/.env': 'GEMINI_API_KEY=k\nGOOGLE_GEMINI_BASE_URL="https://llm.example.com"' },
    {},
    'llm.example.com',
  ],
])('%s may reach its configured API', async (agent, files, variables, host) => {
  expect((await adapters[agent].access(user(files, variables))).hosts).toContain(host);
});

test.each([
  [
    'claude',
    '.claude/.credentials.json',
    [
      '.claude.json',
      '.claude/settings.json',
      '.claude/shell-snapshots',
      '.claude/new',
      '.claude/projects/other/memory',
    ],
  ],
  ['codex', '.codex/auth.json', ['.codex/config.toml', '.codex/hooks.json', '.codex/tmp', '.codex/new']],
  [
    'gemini',
    '.gemini/oauth_creds.json',
    ['.gemini/settings.json', '.gemini/ralphd/.gemini/settings.json', '.gemini/tmp/bin', '.gemini/new'],
  ],
  ['devin', '.local/share/devin/credentials.toml', ['.config/devin/config.json', '.local/share/devin/cli/_versions']],
])('%s may refresh its login, but not change its settings', async (agent, login, settings) => {
  const context = { ...user(), cwd: '/lanes/1' };
  const access = await adapters[agent].access(context);
  const mayWrite = (name) =>
    covers(access.writable, join(context.env.HOME, name)) && !covers(access.protected, join(context.env.HOME, name));
  expect([login, ...settings].filter(mayWrite)).toEqual([login]);
});

test.each([
  ['claude', ['.claude/projects/mine/1.jsonl', '.claude/history.jsonl']],
  ['codex', ['.codex/sessions/1.jsonl', '.codex/session_index.jsonl', '.codex/memories/1.md']],
  ['gemini', ['.gemini/tmp/mine/chats/1.json', '.gemini/history/mine', '.gemini/mcp-oauth-tokens.json']],
])("%s sees neither the user's own sessions nor another project's", async (agent, history) => {
  const context = user(Object.fromEntries(history.map((name) => [name, 'private'])));
  const accessOf = (name) => adapters[agent].access({ ...context, confinedProject: name, cwd: `/lanes/${name}` });
  const other = (await accessOf('other')).writable.filter((path) => /\/(ralphd|projects)\//.test(path));
  const unseen = [...other, ...history.map((name) => join(context.env.HOME, name))];

  expect(other).not.toEqual([]);
  for (const name of ['short', 'long'.repeat(51)]) {
    const { readable, writable } = await accessOf(name);
    expect(unseen.filter((path) => covers([...readable, ...writable], path))).toEqual([]);
  }
});

test('a CLI installed in the home folder and linked skills are readable, and the rest of it is not', async () => {
  const context = user({ '.local/share/claude/versions/2': '#!/bin/sh', 'dotfiles/skill/SKILL.md': '', '.ssh/id': '' });
  const inHome = (name) => join(context.env.HOME, name);
  for (const folder of ['.local/bin', '.claude/skills']) mkdirSync(inHome(folder), { recursive: true });
  symlinkSync(inHome('.local/share/claude/versions/2'), inHome('.local/bin/claude'));
  symlinkSync(inHome('dotfiles/skill'), inHome('.claude/skills/mine'));
  symlinkSync(context.env.HOME, inHome('.claude/skills/everything'));
  context.env.PATH = inHome('.local/bin');

  const { readable } = await adapters.claude.access(context);

  const shown = ['.local/bin/claude', '.local/share/claude/versions/2', 'dotfiles/skill/SKILL.md'];
  expect([...shown, '.ssh/id'].filter((name) => covers(readable, inHome(name)))).toEqual(shown);
});

test('an SDK is found in the global folder of npm, and a missing one gets its install command', async () => {
  const context = {
    ...user({ '.npmrc': 'prefix=~/global\n' }),
    sdk: { runner: '/runner.js', searchFrom: [scratchFolder()] },
  };
  expect((await adapters.codex.inspect(context)).fix).toBe('npm install -g --omit=optional @openai/codex-sdk');

  const modules = join(context.env.HOME, 'global/lib/node_modules');
  writeFiles(join(modules, '@openai/codex-sdk'), { 'package.json': '{"exports":{"import":"./sdk.js"}}', 'sdk.js': '' });
  expect((await adapters.codex.inspect(context)).installed).toBe(true);
  expect((await adapters.codex.access(context)).readable).toContain(modules);
});

test.each(['claude', 'codex', 'gemini', 'devin'])(
  'the model of %s comes from the request, the settings or the tier',
  (agent) => {
    const request = { ...user(), readOnly: false, args: [], promptFile: '/prompt.md', scratchDir: '/scratch' };
    const modelOf = (more) => {
      const { argv } = adapters[agent].invocation({ ...request, ...more });
      return argv.includes('--model') ? argv[argv.indexOf('--model') + 1] : null;
    };
    const settings = { models: { low: 'mine' } };
    expect([{}, { tier: 'low', settings }, { tier: 'low', settings, model: 'exact' }].map(modelOf)).toEqual([
      null,
      'mine',
      'exact',
    ]);
    expect(modelOf({ tier: 'high', settings })).toMatch(/opus|gpt|pro/);
  },
);
