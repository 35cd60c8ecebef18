import { join } from 'node:path';
import { scratchFolder } from '@ralphd/testkit';
import { expect, test } from 'vitest';
import { inNewSession, uniqueSleep, until } from '../testing/bench.ts';
import { psTable } from './process-table.ts';
import { Supervisor } from './supervisor.ts';

function start(script, cwd = '/') {
  const folder = scratchFolder();
  const log = join(folder, 'log');
  const command = { argv: ['/bin/sh', '-c', script], env: { PATH: process.env.PATH }, cwd };
  return new Supervisor(folder, 'owner', psTable).start(command, { stdoutFile: log, stderrFile: log });
}

test('where there is only ps, as on macOS, an orphan in another session is found by its marker', async () => {
  const sleep = uniqueSleep();
  const { end, exited } = await start(`(${inNewSession} ${sleep.command} &); ${sleep.command}`);
  await until(() => sleep.count() === 2);
  end();
  await exited;
  expect(sleep.count()).toBe(0);
});

test('a working folder that is gone is named', async () => {
  await expect(start('true', '/no/such/lane')).rejects.toMatchObject({
    name: 'UserError',
    message: expect.stringContaining('/no/such/lane'),
  });
});
