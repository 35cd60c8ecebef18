import { totalmem } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createLaunchers } from '../launchers.ts';
import { createBench, read } from '../testing/bench.ts';
import { memoryBytes } from './memory-cap.ts';

const systemd = {
  'bin/systemd-run':
    '#!/bin/sh\necho "$@" >>"$XDG_RUNTIME_DIR/scopes"; until [ "$1" = -- ]; do shift; done; shift; exec "$@"',
  'bin/systemctl': '#!/bin/sh\ncat "$XDG_RUNTIME_DIR/result"',
};

async function open(name, files) {
  const bench = await createBench(files);
  const launchers = createLaunchers(bench.options);
  onTestFinished(() => launchers.close());
  const userEnv = { ...bench.userEnv, XDG_RUNTIME_DIR: bench.root };
  return {
    run: (script, memoryMax = '2G') => bench.run(launchers.get(name), script, { userEnv, policy: { memoryMax } }),
    scopes: () => read(join(bench.root, 'scopes')).match(/MemoryMax=\S+/g),
  };
}

test.each(['none', 'native'])(
  '%s runs in a capped scope, probed once, and reports running out of memory',
  async (name) => {
    const { run, scopes } = await open(name, { ...systemd, result: 'oom-kill' });
    expect(await run('echo "bus=$XDG_RUNTIME_DIR"')).toMatchObject({ code: 0, outOfMemory: false, stdout: 'bus=\n' });
    expect((await run('kill -KILL $$')).outOfMemory).toBe(true);
    expect(scopes()).toEqual(['MemoryMax=1G', 'MemoryMax=2G', 'MemoryMax=2G']);
  },
);

test('another failure is not called out of memory', async () => {
  const { run } = await open('none', { ...systemd, result: 'success' });
  expect(await run('exit 137')).toMatchObject({ code: 137, outOfMemory: false });
});

test('no scope is made for infinity, or where systemd does not answer', async () => {
  const unlimited = await open('none', systemd);
  const broken = await open('none', { 'bin/systemd-run': '#!/bin/sh\nexit 1' });
  expect([(await unlimited.run('true', 'infinity')).code, (await broken.run('true')).code]).toEqual([0, 0]);
  expect(unlimited.scopes()).toBe(null);
});

test('sizes and shares become bytes', () => {
  expect(['512', '8G', '50%', 'infinity'].map(memoryBytes)).toEqual([
    512,
    8 * 2 ** 30,
    Math.floor(totalmem() / 2),
    undefined,
  ]);
});
