import { type Backend, type Services, withCleanUp } from '../backend.ts';
import type { Launcher } from '../launcher.ts';
import { forLogin } from '../login.ts';
import { chooseOutput } from '../processes/piped-output.ts';
import { probeWith, SandboxError, tryLaunch } from '../trial.ts';
import { bubblewrap } from './bubblewrap.ts';
import type { Confinement } from './confinement.ts';
import { seatbelt } from './seatbelt.ts';

export function createNative(
  services: Services,
  confinement: Confinement = process.platform === 'darwin' ? seatbelt : bubblewrap,
): Backend {
  const { host, memoryCap, supervisor, stateDir } = services;

  const launch: Launcher['launch'] = (asked) =>
    withCleanUp(async (defer) => {
      const { request, piped } = chooseOutput(asked, stateDir);
      const proxy = request.policy.openNetwork ? undefined : await host.openProxy(request, confinement.proxyKind);
      if (proxy) defer(proxy.close);
      const command = await confinement.command(request, proxy?.address, services, defer);
      const launched = await memoryCap.run(command, request, (capped) =>
        supervisor.start({ ...capped, piped }, request),
      );
      void proxy?.lost.then(launched.end);
      return launched;
    });

  return {
    name: 'native',
    launch,
    probe: probeWith(async (userEnv, policy) => {
      const { code, output } = await tryLaunch(launch, stateDir, { userEnv, policy, script: ': >written' });
      if (code !== 0)
        throw new SandboxError(
          `A trial command failed in the sandbox: ${output}`,
          'Mend what it names, or use --sandbox docker.',
        );
      const capped = await memoryCap.program(userEnv, policy.memoryMax);
      const memory = capped ? `Memory is capped at ${policy.memoryMax}.` : 'Memory is not capped.';
      return { status: 'ok', detail: `${confinement.title} works. ${memory}`, fix: null };
    }),
    interactive: (request) => confinement.interactive(forLogin(request), services),
    release: async () => {},
  };
}
