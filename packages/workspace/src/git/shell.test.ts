import { scratchFolder } from '@ralphd/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runInShell } from './shell.ts';

const run = (argv, more = {}) =>
  runInShell({ argv, cwd: '/', env: { PATH: process.env.PATH }, timeoutMs: 30_000, ...more });

test('any bytes pass through stdin and stdout unchanged', async () => {
  const property = fc.asyncProperty(fc.uint8Array({ maxLength: 3000 }), async (bytes) => {
    expect((await run(['cat'], { input: Buffer.from(bytes) })).stdout).toEqual(Buffer.from(bytes));
  });
  await fc.assert(property, { seed: 1, numRuns: 50, examples: [[Buffer.from('-n %s \\c')]] });
});

test('arguments, variables and the folder stay text, and no command sees those of an earlier one', async () => {
  const text = `a'b"c $(echo d) \`e\` \\\n日本語`;
  const cwd = `${scratchFolder({ [`${text}/file`]: '' })}/${text}`;
  const { stdout } = await run(['/bin/sh', '-c', 'printf "%s|" "$0" "$TEXT" "$(pwd -P)"', text], {
    cwd,
    env: { TEXT: text },
  });
  expect(stdout.toString()).toBe(`${text}|${text}|${cwd}|`);
  expect((await run(['sh', '-c', 'echo "$TEXT"; pwd'])).stdout.toString()).toBe('\n/\n');
});

test('a failure gives its code and its complaint, and so does a folder that is gone', async () => {
  expect(await run(['sh', '-c', 'echo no way >&2; exit 3'])).toMatchObject({ code: 3, stderr: 'no way' });
  expect(await run(['true'], { cwd: '/no/such/folder' })).toMatchObject({
    stderr: expect.stringContaining('/no/such/folder'),
  });
});

test('a command that runs out of time is ended, and the next one runs', async () => {
  expect((await run(['sleep', '600'], { timeoutMs: 50 })).code).toBe(-1);
  expect((await run(['true'])).code).toBe(0);
});
