import { join } from 'node:path';
import { scratchFolder } from '@ralphd/testkit';
import { expect, test } from 'vitest';
import { sharedDaemon } from './harness/for-vitest.ts';
import { taskProject } from './harness/index.ts';
import { resultsOf } from './harness/transcripts.ts';

const ralphd = sharedDaemon({ GEMINI_API_KEY: 'made-up-key' });

test('a CLI that waits at a login prompt is held for a person, and spends no attempt', async () => {
  const bin = scratchFolder({
    gemini: `#!/bin/sh
[ "$1" = --version ] && exit
printf 'Opening authentication page in your browser. Do you want to continue? [Y/n]: '; sleep 600`,
  });
  const agents = { gemini: { command: join(bin, 'gemini') } };

  const loop = await ralphd.run({
    path: taskProject(['A']).path,
    flags: { agent: 'gemini', agents, sandbox: 'none', idleTimeout: '1s' },
  });

  expect(loop).toMatchObject({ state: 'held', exitCode: 5, tasks: { failed: 0 } });
  expect((await resultsOf(ralphd, loop.id)).at(-1)).toBe('held');
});
