import { type CommandSpec, json, option } from './command-spec.ts';

export const daemonCommands: CommandSpec[] = [
  {
    name: 'start',
    summary: 'Start the daemon and print the sign-in link',
    details: 'RALPHD_PORT is its port (default: 4000), and RALPHD_HOME its data folder.',
    examples: ['ralphd start'],
    options: [option('--foreground', 'stay attached, with the log on this terminal').conflicts('json'), json],
    load: async () => (await import('../actions/daemon-control.ts')).start,
  },
  {
    name: 'stop',
    summary: 'Stop the daemon; loops go on when it starts again',
    examples: ['ralphd stop'],
    options: [json],
    load: async () => (await import('../actions/daemon-control.ts')).stop,
  },
  {
    name: 'restart',
    summary: 'Stop the daemon and start it again',
    details: 'It keeps its port, unless RALPHD_PORT is set.',
    examples: ['ralphd restart'],
    options: [json],
    load: async () => (await import('../actions/daemon-control.ts')).restart,
  },
  {
    name: 'open',
    summary: 'Open the dashboard, signed in',
    examples: ['ralphd open', 'ralphd open --print'],
    options: [option('--print', 'only print the link'), json],
    load: async () => (await import('../actions/daemon-control.ts')).openDashboard,
  },
  {
    name: 'service',
    summary: 'Start the daemon at login',
    examples: ['ralphd service install'],
    commands: [
      {
        name: 'install',
        summary: 'Install a systemd user unit or a launchd agent, and start it',
        details: "It gets this shell's PATH, so install it again when Node or an agent moves.",
        examples: ['ralphd service install'],
        options: [json],
        load: async () => (await import('../actions/service.ts')).installService,
      },
      {
        name: 'uninstall',
        summary: 'Stop the service and remove it',
        examples: ['ralphd service uninstall'],
        options: [json],
        load: async () => (await import('../actions/service.ts')).uninstallService,
      },
    ],
  },
];
