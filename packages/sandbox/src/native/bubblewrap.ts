import { readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import type { Environment } from '@ralphd/contracts';
import { bridgeNetwork, entryScript, furnishHome, inside, packEnvironment } from '../entry-script.ts';
import { assignments } from '../environment.ts';
import type { InteractiveRequest } from '../launcher.ts';
import { reportStarted } from '../processes/supervisor.ts';
import { findProgram } from '../shell.ts';
import { protect, type View } from '../view/mounts.ts';
import { inspect, resolveLinks } from '../view/paths.ts';
import { type Confinement, nativeEnvironment, nativeView } from './confinement.ts';
import { failedStart, missingPackages } from './remedies.ts';

const system = {
  /** Where container engines, SSH agents, desktop buses, tmux and X11 keep their sockets. */
  private: ['/tmp', '/var/tmp', '/run', '/var/run', '/mnt/wsl', '/mnt/wslg'],
  /** These lead into /run on many machines. */
  tools: ['/etc/resolv.conf', '/run/current-system'],
};

export const bubblewrap: Confinement = {
  title: 'bubblewrap',
  proxyKind: 'socket',

  async command(request, proxy, { placeholders }, defer) {
    const { box, policy, userEnv } = request;
    const { bwrap, socat } = programs(userEnv);
    const view = linuxView(request, (paths) => defer(placeholders.hold(paths, resolveLinks(box.lane).path)));
    const bridges = proxy ? bridgeNetwork(socat, policy.access.hosts) : [];
    const script = entryScript(...bridges, ...furnishHome(userEnv), reportStarted);
    return {
      argv: [
        bwrap,
        ...isolation(view, request),
        ...(proxy ? ['--unshare-net', '--ro-bind', proxy, inside.proxySocket] : []),
        ...sealed(view),
        // The shell stays as process 1. When it exits the kernel ends all the others, before bubblewrap returns.
        ...[
          '--new-session',
          '--as-pid-1',
          '--chdir',
          request.cwd,
          '--',
          '/bin/sh',
          '-c',
          `(${script}); exit $?`,
          'ralphd',
        ],
        ...request.argv,
      ],
      env: packEnvironment(nativeEnvironment(request, inside.temp, proxy && `http://127.0.0.1:${inside.proxyPort}`)),
      cwd: '/',
      sandbox: { holdsProcesses: true, explain: (output) => failedStart(output, bwrap) },
    };
  },

  async interactive(request) {
    const view = linuxView(request, () => {});
    return [
      ...['/usr/bin/env', '-i', programs(request.userEnv).bwrap, ...isolation(view, request), ...sealed(view)],
      ...['--chdir', request.box.lane, '--', '/usr/bin/env', ...assignments(nativeEnvironment(request, inside.temp))],
      ...request.argv,
    ];
  },
};

function programs(userEnv: Environment): { bwrap: string; socat: string } {
  const [bwrap, socat] = [findProgram('bwrap', userEnv), findProgram('socat', userEnv)];
  if (bwrap && socat) return { bwrap, socat };
  throw missingPackages([...(bwrap ? [] : ['bubblewrap']), ...(socat ? [] : ['socat'])], userEnv);
}

function linuxView(request: InteractiveRequest, ensure: (paths: string[]) => void): View {
  const view = nativeView(request, system);
  // A read-only mount doesn't keep a process from connecting to a socket on it.
  for (const socket of boundSockets()) {
    const wasNotAskedFor = view.at(socket) === 'readable' && view.ruleFor(socket) !== socket;
    if (wasNotAskedFor && inspect(socket)?.isSocket()) view.set({ path: socket, links: [] }, 'hidden');
  }
  protect(view, request.policy.access.protected, ensure);
  return view;
}

function boundSockets(): string[] {
  const paths = readFileSync('/proc/net/unix', 'utf8').match(/(?<=\d )\/(?!run\/|tmp\/|dev\/|proc\/).*$/gm);
  return [...new Set(paths)].map((path) => resolveLinks(path).path);
}

function isolation(view: View, { box }: InteractiveRequest): string[] {
  return [
    ...['--die-with-parent', '--unshare-user', '--unshare-pid', '--unshare-ipc', '--cap-drop', 'ALL'],
    ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
    ...view.mounts().flatMap(({ path, visibility }) => {
      if (visibility === 'writable') return ['--bind', path, path];
      if (visibility === 'readable') return ['--ro-bind', path, path];
      return inspect(path)?.isDirectory() ? ['--tmpfs', path] : ['--ro-bind', devNull, path];
    }),
    ...view.links().flatMap(({ path, target }) => ['--symlink', target, path]),
    ...['--bind', box.temp, inside.temp],
  ];
}

/** Comes last, once everything below the hidden folders is mounted. */
function sealed(view: View): string[] {
  return view.mounts().flatMap(({ path, visibility }) => (visibility === 'hidden' ? ['--remount-ro', path] : []));
}
