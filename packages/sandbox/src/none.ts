import { tmpdir } from 'node:os';
import type { Environment } from '@ralphd/contracts';
import type { Backend, Services } from './backend.ts';
import { assignments, machineEnvironment, userProxyEnvironment } from './environment.ts';
import type { InteractiveRequest } from './launcher.ts';
import { forLogin } from './login.ts';
import { createBoxFolders } from './view/mounts.ts';

/** Chromium puts a socket below TMPDIR, and a socket's whole path must fit in about 100 bytes. */
const longestTempPath = 58;

export function createNone({ supervisor, memoryCap }: Services): Backend {
  return {
    name: 'none',
    probe: async () => ({
      name: 'Sandbox',
      status: 'warn',
      detail:
        'There is no sandbox, and a lane is not a boundary: the agent can read, change and reach all that you can.',
      fix: 'Use --sandbox native.',
    }),
    async launch(request) {
      createBoxFolders(request.box);
      // The shell reports a missing program as it does in the other launchers: a line on stderr, and exit 127.
      const argv = ['/bin/sh', '-c', 'exec "$@"', 'ralphd', ...request.argv];
      return memoryCap.run({ argv, env: environment(request), cwd: request.cwd }, request, (command) =>
        supervisor.start(command, request),
      );
    },
    async interactive(request) {
      createBoxFolders(request.box);
      return ['/usr/bin/env', '-i', ...assignments(environment(forLogin(request))), ...request.argv];
    },
    release: async () => {},
  };
}

function environment({ box, policy, userEnv }: InteractiveRequest): Environment {
  return {
    ...machineEnvironment(userEnv),
    ...userProxyEnvironment(userEnv),
    TMPDIR: Buffer.byteLength(box.temp) <= longestTempPath ? box.temp : tmpdir(),
    ...policy.access.env,
  };
}
