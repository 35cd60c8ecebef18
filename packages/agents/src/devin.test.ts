import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createDevinStandIn, scratchFolder } from '@ralphd/testkit';
import { expect, test } from 'vitest';
import { runSession } from './fixtures/run-session.ts';
import { adapters } from './index.ts';

const { devin } = adapters;

function envWith(script) {
  return { HOME: scratchFolder(), PATH: `${createDevinStandIn(script)}:${dirname(process.execPath)}:/usr/bin:/bin` };
}

test('works from the prompt file with documented flags, and runs nothing when read-only', async () => {
  const options = {
    env: envWith({ shell: 'cat > prompt', text: 'Done.' }),
    cwd: scratchFolder(),
    prompt: 'Go',
    tier: 'low',
  };

  expect((await runSession(devin, { ...options, readOnly: true })).failure).toBeNull();
  expect(readdirSync(options.cwd)).toEqual([]);

  expect(await runSession(devin, options)).toMatchObject({ failure: null, state: { finalText: 'Done.\n' } });
  expect(readFileSync(join(options.cwd, 'prompt'), 'utf8')).toBe('Go');
});

test('names a missing login, a limit and a bad flag', async () => {
  const env = envWith({ loggedOut: true });
  expect(await devin.inspect({ env, settings: {} })).toMatchObject({ loggedIn: false, fix: 'devin auth login' });
  expect((await runSession(devin, { env })).failure.kind).toBe('login');
  expect((await runSession(devin, { env, args: ['--json'] })).failure.kind).toBe('setup');
  expect((await runSession(devin, { env: envWith({ error: 'Usage limit reached' }) })).failure.kind).toBe(
    'usage-limit',
  );
});
