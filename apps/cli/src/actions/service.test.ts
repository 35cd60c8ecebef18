import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundleEntry, scratchFolder } from '@ralphd/testkit';
import { execa } from 'execa';
import plist from 'plist';
import { expect, test } from 'vitest';

const cli = await bundleEntry(fileURLToPath(new URL('../main.ts', import.meta.url)));
const awkward = '/opt/my "tools" & 100%/$bin';

function machine(platform: string, manager = '#!/bin/sh\necho "$*" >> "$HOME/calls"\n') {
  const home = scratchFolder({
    'bin/systemctl': manager,
    'bin/launchctl': manager,
    'platform.cjs': `Object.defineProperty(process, 'platform', { value: '${platform}' });`,
  });
  const env = {
    HOME: home,
    PATH: `${home}/bin:${awkward}:.`,
    RALPHD_HOME: join(home, 'my data'),
    RALPHD_PORT: '4100',
    API_KEY: 'hush',
  };
  return {
    home,
    calls: () => readFileSync(join(home, 'calls'), 'utf8').trim().split('\n'),
    service: (verb: string) =>
      execa(process.execPath, ['-r', join(home, 'platform.cjs'), cli, 'service', verb], {
        env,
        extendEnv: false,
        reject: false,
      }),
  };
}

test("a systemd unit gets the shell's PATH, quoted, and no other variable", async () => {
  const { home, calls, service } = machine('linux');
  const file = join(home, '.config/systemd/user/ralphd.service');
  expect(await service('install')).toMatchObject({ exitCode: 0, stdout: expect.stringContaining(file) });
  const lines = readFileSync(file, 'utf8').split('\n');
  expect(lines).toContain(`ExecStart=:"${process.execPath}" "${dirname(cli)}/daemon.js"`);
  expect(lines.filter((line) => line.startsWith('Environment='))).toEqual([
    `Environment="PATH=${home}/bin:/opt/my \\"tools\\" & 100%%/$bin:${dirname(process.execPath)}"`,
    `Environment="RALPHD_HOME=${home}/my data"`,
    'Environment="RALPHD_PORT=4100"',
  ]);

  await service('uninstall');
  expect(existsSync(file)).toBe(false);
  expect(calls()).toEqual([
    '--user show-environment',
    '--user daemon-reload',
    '--user enable --now ralphd.service',
    '--user disable --now ralphd.service',
  ]);
  expect(await service('uninstall')).toMatchObject({ exitCode: 0, stdout: 'The service is not installed.' });
});

test('a launchd agent is unloaded before it is installed again', async () => {
  const { home, calls, service } = machine('darwin');
  const file = join(home, 'Library/LaunchAgents/local.ralphd.plist');
  await service('install');
  await service('install');
  expect(plist.parse(readFileSync(file, 'utf8'))).toMatchObject({
    ProgramArguments: [process.execPath, `${dirname(cli)}/daemon.js`],
    EnvironmentVariables: { PATH: `${home}/bin:${awkward}:${dirname(process.execPath)}` },
    RunAtLoad: true,
  });
  const domain = `gui/${process.getuid()}`;
  expect(calls().slice(2)).toEqual([
    `print ${domain}`,
    `bootout ${domain}/local.ralphd`,
    `bootstrap ${domain} ${file}`,
  ]);
});

test('nothing is installed where the service manager does not answer', async () => {
  const { home, service } = machine('linux', '#!/bin/sh\necho "Failed to connect to bus" >&2; exit 1\n');
  expect(await service('install')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/connect to bus\n.*ralphd start/),
  });
  expect(existsSync(join(home, '.config'))).toBe(false);
});
