import { createHash } from 'node:crypto';
import { mkdirSync, realpathSync } from 'node:fs';
import type { SandboxName } from '@ralphd/contracts';
import type { Backend, Services } from './backend.ts';
import { createDocker } from './containers/docker.ts';
import { createSbx } from './containers/sbx.ts';
import { SandboxHost } from './host/client.ts';
import type { Launched, Launcher, LauncherOptions, Launchers } from './launcher.ts';
import { createNative } from './native/native.ts';
import { createNone } from './none.ts';
import { MemoryCap } from './processes/memory-cap.ts';
import { Supervisor } from './processes/supervisor.ts';
import { Placeholders } from './view/placeholders.ts';

export function createLaunchers(options: LauncherOptions): Launchers {
  const services = createServices(options);
  const backends: Record<SandboxName, Backend> = {
    native: createNative(services),
    docker: createDocker(services),
    sbx: createSbx(services),
    none: createNone(services),
  };
  const running = new Set<Promise<Launched>>();

  const tracked = (backend: Backend): Launcher => ({
    ...backend,
    launch(request) {
      const launch = backend.launch(request);
      running.add(launch);
      const forget = (): boolean => running.delete(launch);
      launch.then(({ exited }) => exited).then(forget, forget);
      return launch;
    },
  });

  return {
    get: (name) => tracked(backends[name]),
    async endLeftovers() {
      await services.supervisor.endLeftovers();
      await Promise.all(Object.values(backends).map((backend) => backend.endLeftovers?.()));
    },
    async close() {
      await Promise.allSettled(
        [...running].map(async (launch) => {
          const { end, exited } = await launch;
          end();
          await exited;
        }),
      );
      await services.host.close();
    },
  };
}

export function createServices(options: LauncherOptions): Services {
  mkdirSync(options.stateDir, { recursive: true, mode: 0o700 });
  const stateDir = realpathSync(options.stateDir);
  const owner = createHash('sha256').update(stateDir).digest('hex').slice(0, 12);
  return {
    stateDir,
    owner,
    supervisor: new Supervisor(stateDir, owner),
    memoryCap: new MemoryCap(),
    host: new SandboxHost(options.hostScript, stateDir),
    placeholders: new Placeholders(),
  };
}
