import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { Environment } from '@ralphd/contracts';
import { type Backend, type Defer, type Services, withCleanUp } from './backend.ts';
import { assignments, machineEnvironment, userProxyEnvironment } from './environment.ts';
import type { InteractiveRequest } from './launcher.ts';
import { forLogin } from './login.ts';
import { chooseOutput } from './processes/piped-output.ts';
import { createBoxFolders } from './view/mounts.ts';

/** Chromium puts a socket below TMPDIR, and a socket's whole path must fit in about 100 bytes. */
const longestTempPath = 58;

export function createNone({ supervisor, memoryCap, stateDir }: Services): Backend {
  return {
    name: 'none',
    probe: async () => ({
      name: 'sandbox',
      status: 'warn',
      detail:
        'There is no sandbox, and a lane is not a boundary: the agent can read, change and reach all that you can.',
      fix: 'Use --sandbox native.',
    }),
    launch: (asked) =>
      withCleanUp(async (defer) => {
        const { request, piped } = chooseOutput(asked, stateDir);
        createBoxFolders(request.box);
        // The shell reports a missing program as it does in the other launchers: a line on stderr, and exit 127.
        const argv = ['/bin/sh', '-c', 'exec "$@"', 'ralphd', ...request.argv];
        const env = environment(request, shortTemp(request.box.temp, defer));
        return memoryCap.run({ argv, env, cwd: request.cwd, piped }, request, (command) =>
          supervisor.start(command, request),
        );
      }),
    async interactive(request) {
      createBoxFolders(request.box);
      return ['/usr/bin/env', '-i', ...assignments(environment(forLogin(request), request.box.temp)), ...request.argv];
    },
    release: async () => {},
  };
}

/** Never the machine's own temp folder, in which lanes would take each other's files. */
function shortTemp(temp: string, defer: Defer): string {
  if (Buffer.byteLength(temp) <= longestTempPath) return temp;
  const folder = mkdtempSync('/tmp/ralphd-');
  defer(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

function environment({ policy, userEnv }: InteractiveRequest, temp: string): Environment {
  return {
    ...machineEnvironment(userEnv),
    ...userProxyEnvironment(userEnv),
    TMPDIR: temp,
    ...policy.access.env,
  };
}
