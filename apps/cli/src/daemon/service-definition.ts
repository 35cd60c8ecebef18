import { join } from 'node:path';
import type { Environment } from '@ralphd/contracts';
import type { DataFolder } from '@ralphd/contracts/data-folder';
import plist from 'plist';

export interface ServiceLaunch {
  argv: string[];
  env: Environment;
  folder: DataFolder;
}

/** A service's file, and the commands that its manager needs, in order. */
export interface ServiceDefinition {
  file: string;
  content: string;
  /** Fails where the manager can't be reached. */
  probe: string[];
  start: string[][];
  stop: string[];
}

export function systemdUnit({ argv, env, folder }: ServiceLaunch, configHome: string): ServiceDefinition {
  const unit = 'ralphd.service';
  const systemctl = (...args: string[]): string[] => ['systemctl', '--user', ...args];
  const literal = (text: string): string => text.replaceAll('%', '%%');
  const quoted = (text: string): string => literal(JSON.stringify(text));
  const lines = [
    '[Unit]',
    'Description=ralphd',
    '',
    '[Service]',
    // The colon turns off the expansion of `$`.
    `ExecStart=:${argv.map(quoted).join(' ')}`,
    `WorkingDirectory=${literal(folder.home)}`,
    ...Object.entries(env).map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`),
    `StandardOutput=append:${literal(folder.logFile)}`,
    'Restart=on-failure',
    'RestartSec=5',
    '# The daemon ends its agents itself, and outlives one that runs out of memory.',
    'KillMode=mixed',
    'OOMPolicy=continue',
    '',
    '[Install]',
    'WantedBy=default.target',
  ];
  return {
    file: join(configHome, 'systemd', 'user', unit),
    content: `${lines.join('\n')}\n`,
    probe: systemctl('show-environment'),
    start: [systemctl('daemon-reload'), systemctl('enable', '--now', unit)],
    stop: systemctl('disable', '--now', unit),
  };
}

export function launchdAgent({ argv, env, folder }: ServiceLaunch, userHome: string, uid: number): ServiceDefinition {
  const label = 'local.ralphd';
  const file = join(userHome, 'Library', 'LaunchAgents', `${label}.plist`);
  const content = plist.build({
    Label: label,
    ProgramArguments: argv,
    WorkingDirectory: folder.home,
    EnvironmentVariables: env,
    StandardOutPath: folder.logFile,
    StandardErrorPath: folder.logFile,
    RunAtLoad: true,
    KeepAlive: { SuccessfulExit: false },
  });
  return {
    file,
    content: `${content}\n`,
    probe: ['launchctl', 'print', `gui/${uid}`],
    start: [['launchctl', 'bootstrap', `gui/${uid}`, file]],
    stop: ['launchctl', 'bootout', `gui/${uid}/${label}`],
  };
}
