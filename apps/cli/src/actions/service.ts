import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { UserError } from '@ralphd/contracts';
import { execa } from 'execa';
import type { Daemon } from '../daemon/daemon.ts';
import { createDataFolder } from '../daemon/launch.ts';
import { launchdAgent, type ServiceDefinition, systemdUnit } from '../daemon/service-definition.ts';
import { type JsonFlag, report } from '../terminal/output.ts';

export async function installService(daemon: Daemon, flags: JsonFlag): Promise<void> {
  const service = serviceOf(daemon);
  await tellManager(service.probe);
  await stopService(service);
  await daemon.stop();
  createDataFolder(daemon.folder);
  mkdirSync(dirname(service.file), { recursive: true });
  writeFileSync(service.file, service.content);
  for (const command of service.start) await tellManager(command);
  report(
    flags,
    { file: service.file },
    ({ file }) => `Installed ${file}. ralphd now starts at login; \`ralphd open\` signs you in.`,
  );
}

export async function uninstallService(daemon: Daemon, flags: JsonFlag): Promise<void> {
  const service = serviceOf(daemon);
  const file = existsSync(service.file) ? service.file : null;
  await stopService(service);
  rmSync(service.file, { force: true });
  report(flags, { file }, () => (file ? `Removed ${file}.` : 'The service is not installed.'));
}

function serviceOf({ entry, folder, env }: Daemon): ServiceDefinition {
  // A service gets no shell, and so none of the folders where agents and toolchains are. It gets no secret either.
  const path = [...(env.PATH ?? '').split(delimiter), dirname(process.execPath)].filter(isAbsolute);
  const launch = {
    argv: [process.execPath, entry],
    folder,
    env: {
      PATH: [...new Set(path)].join(delimiter),
      RALPHD_HOME: folder.home,
      ...(env.RALPHD_PORT && { RALPHD_PORT: env.RALPHD_PORT }),
    },
  };
  if (process.platform === 'darwin') return launchdAgent(launch, homedir(), process.getuid?.() ?? 0);
  return systemdUnit(launch, env.XDG_CONFIG_HOME || join(homedir(), '.config'));
}

/** A service that is installed but not loaded refuses to stop, which is as good as stopping. */
async function stopService({ file, stop: [command = '', ...args] }: ServiceDefinition): Promise<void> {
  if (existsSync(file)) await execa(command, args, { reject: false });
}

async function tellManager([command = '', ...args]: string[]): Promise<void> {
  const { failed, stderr, code } = await execa(command, args, { reject: false, stdout: 'ignore' });
  if (!failed) return;
  throw new UserError(
    code === 'ENOENT' ? `${command} is not installed.` : `\`${[command, ...args].join(' ')}\` failed: ${stderr}`,
    'Where there is no service manager for your user, run `ralphd start` at login instead.',
    'unreachable',
  );
}
