import type { Environment } from '@ralphd/contracts';
import type { Services } from '../backend.ts';
import { entryScript, furnishHome, packEnvironment } from '../entry-script.ts';
import { assignments } from '../environment.ts';
import type { InteractiveRequest } from '../launcher.ts';
import { reportStarted } from '../processes/supervisor.ts';
import { quote } from '../shell.ts';
import { SandboxError } from '../trial.ts';
import type { Visibility } from '../view/mounts.ts';
import { resolveLinks } from '../view/paths.ts';
import { type Confinement, nativeEnvironment, nativeView } from './confinement.ts';

export const seatbelt: Confinement = {
  title: 'Seatbelt',
  proxyKind: 'port',

  async command(request, proxy, services) {
    const script = entryScript(...furnishHome(request.userEnv), reportStarted);
    // Seatbelt also judges a look at an open file, such as Node's at its own stdout.
    const streams = [request.stdinFile ?? [], request.stdoutFile, request.stderrFile].flat();
    return {
      argv: await wrap(request, services, { script, streams, proxy }),
      env: { PATH: '/usr/bin:/bin', ...environment(request, proxy) },
      cwd: request.cwd,
      sandbox: {
        holdsProcesses: false,
        explain: (output) =>
          new SandboxError(
            `The sandbox could not start: ${output}`,
            'Start ralphd outside any other sandbox, since Seatbelt does not nest.',
          ),
      },
    };
  },

  async interactive(request, services) {
    const script = entryScript(`cd ${quote(request.box.lane)} || exit`);
    const argv = await wrap(request, services, { script, streams: [] });
    return ['/usr/bin/env', '-i', 'PATH=/usr/bin:/bin', ...assignments(environment(request)), ...argv];
  },
};

function environment(request: InteractiveRequest, proxy?: string): Environment {
  const { temp } = request.box;
  // There is no private /tmp here, and these two write to /tmp unless they are told otherwise.
  return packEnvironment({
    CLAUDE_CODE_TMPDIR: temp,
    TMPPREFIX: `${temp}/zsh`,
    ...nativeEnvironment(request, temp, proxy),
  });
}

async function wrap(
  request: InteractiveRequest,
  { host }: Services,
  { script, streams, proxy }: { script: string; streams: string[]; proxy?: string },
): Promise<string[]> {
  const view = nativeView(request, { private: ['/tmp', '/var/tmp'], tools: [], writesAhead: true });
  const paths = (...wanted: Visibility[]): string[] =>
    view.mounts().flatMap(({ path, visibility }) => (wanted.includes(visibility) ? [path] : []));
  const rules = {
    hidden: paths('hidden', 'private'),
    readable: [
      ...paths('readable'),
      ...view.links().map(({ path }) => path),
      ...streams.map((file) => resolveLinks(file).path),
    ],
    writable: paths('writable'),
    protected: request.policy.access.protected,
  };
  // The runtime would take such a path for a pattern, and so fail to hide it.
  const pattern = Object.values(rules)
    .flat()
    .find((path) => /[*?[\]]/.test(path));
  if (pattern)
    throw new SandboxError(
      `The sandbox can't hold a rule for ${pattern}.`,
      'Rename it to have none of * ? [ ] in its path.',
    );

  const command = await host.call('seatbelt', {
    ...rules,
    command: `exec ${quote('/bin/sh', '-c', script, 'ralphd', ...request.argv)}`,
    proxyPort: proxy ? Number(new URL(proxy).port) : undefined,
  });
  return ['/bin/sh', '-c', `exec ${command}`];
}
