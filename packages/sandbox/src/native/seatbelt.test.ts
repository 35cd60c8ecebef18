import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createServices } from '../launchers.ts';
import { createBench } from '../testing/bench.ts';
import { seatbelt } from './seatbelt.ts';

async function open(files = {}) {
  const bench = await createBench(files);
  const services = createServices(bench.options);
  onTestFinished(() => services.host.close());
  return {
    ...bench,
    command: (changes) =>
      seatbelt.command(bench.request('true', changes), 'http://srt:password@127.0.0.1:5555', services, () => {}),
  };
}

test('the Seatbelt profile hides the home folder, opens the lane, and holds no secret', async () => {
  const { command, home, box } = await open();
  const settings = join(box.lane, 'settings.json');
  const profile = (await command({ access: { env: { API_KEY: 'hunter2' }, protected: [settings] } })).argv.join(' ');
  const rule = (action, path) => new RegExp(`\\(${action}[^;]*?\\(subpath "${path}"\\)`);
  expect(profile).toMatch(rule('deny file-read\\*', home));
  expect(profile).toMatch(rule('allow file-write\\*', box.lane));
  expect(profile).toMatch(rule('deny file-write\\*', settings));
  expect(profile).toContain('localhost:5555');
  expect(profile).not.toMatch(/hunter2|password|\(allow network\*\)/);
});

test('a lock file that does not exist yet can be created', async () => {
  const { command, home } = await open();
  const lock = join(home, '.claude.lock');
  const profile = (await command({ access: { writable: [lock] } })).argv.join(' ');
  expect(profile).toMatch(new RegExp(`\\(allow file-write\\*[^;]*?\\(subpath "${lock}"\\)`));
});

test('a hidden path that Seatbelt would take for a pattern is refused', async () => {
  const { command, root } = await open({ '[work]/file': '' });
  await expect(command({ policy: { hidden: [join(root, '[work]')] } })).rejects.toThrow('[work]');
});
