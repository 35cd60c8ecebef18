import { setTimeout as sleep } from 'node:timers/promises';
import { type Backend, type Services, withCleanUp } from '../backend.ts';
import { bridgeNetwork, entryScript, furnishHome, inside, packEnvironment, packedVariable } from '../entry-script.ts';
import { assignments } from '../environment.ts';
import type { Exit, Launched, Launcher } from '../launcher.ts';
import { forLogin } from '../login.ts';
import { graceMs } from '../processes/family.ts';
import { probeWith, SandboxError, tryLaunch } from '../trial.ts';
import { resolveLinks } from '../view/paths.ts';
import { bind, confinementArguments, containerEnvironment } from './docker-arguments.ts';
import { type Client, Engine } from './engine.ts';

const defaultImage = 'ralphd-agent';
/** The proxy refuses this name without looking it up. */
const probeHost = 'probe.invalid';

interface Account {
  uid: number;
  gid: number;
}

export function createDocker(
  services: Services,
  account: Account = { uid: process.getuid?.() ?? 0, gid: process.getgid?.() ?? 0 },
): Backend {
  const { host, owner, placeholders, stateDir, supervisor } = services;
  const engine = new Engine('docker', 'Install Docker Engine: https://docs.docker.com/engine/install/', services);
  const label = `ralphd.owner=${owner}`;

  /** The container's user must own the lane, and must not be root. */
  const user = (): string => {
    if (account.uid !== 0) return `${account.uid}:${account.gid}`;
    throw new SandboxError(
      'The docker launcher runs the agent as your own user, and never as root.',
      'Start ralphd as an ordinary user in the docker group, or use --sandbox native.',
    );
  };

  const launch: Launcher['launch'] = (request) =>
    withCleanUp(async (defer) => {
      const { box, policy, userEnv } = request;
      const docker = engine.client(userEnv);
      const confined = confinementArguments(request, user(), (paths) =>
        defer(placeholders.hold(paths, resolveLinks(box.lane).path)),
      );
      const proxy = policy.openNetwork ? undefined : await host.openProxy(request, 'socket');
      if (proxy) defer(proxy.close);
      const script = entryScript(
        ...(proxy ? bridgeNetwork('socat', policy.access.hosts) : []),
        ...furnishHome(userEnv),
      );
      const { name, free } = engine.takeName(box.id);
      defer(free);
      defer(() => docker.ask(['rm', '--force', name]));

      engine.remember(userEnv);
      const image = policy.image ?? defaultImage;
      const created = await docker.ask(
        [
          ...['create', '--name', name, '--label', label, '--interactive', '--workdir', request.cwd],
          ...['--pull', policy.image ? 'missing' : 'never', '--env', packedVariable, ...confined],
          ...(proxy ? bind(proxy.address, inside.proxySocket) : []),
          ...['--', image, '-c', script, 'ralphd', ...request.argv],
        ],
        packEnvironment(containerEnvironment(request)),
      );
      if (!created.ok) throw failedCreation(created.complaint, image);

      const attached = await supervisor.start(docker.command(['start', '--attach', '--interactive', name]), request);
      const launched = followContainer(docker, name, attached);
      void proxy?.lost.then(launched.end);
      return launched;
    });

  const removeIdle = async (prefix: string): Promise<boolean> => {
    const docker = engine.rememberedClient();
    const listing = await docker?.ask(['ps', '--all', '--filter', `label=${label}`, '--format', '{{.Names}}']);
    if (!docker || !listing?.ok) return false;
    const names = engine.idle(listing.stdout, prefix);
    return names.length === 0 || (await docker.ask(['rm', '--force', ...names])).ok;
  };

  return {
    name: 'docker',
    launch,
    probe: probeWith(async (userEnv, policy) => {
      const askProxy = `socat -u /dev/null PROXY:127.0.0.1:${probeHost}:443,proxyport=${inside.proxyPort}; true`;
      const script = `touch written || exit; ${policy.openNetwork ? '' : askProxy}`;
      const { code, output, refusedHosts } = await tryLaunch(launch, stateDir, { userEnv, policy, script });
      if (code !== 0) {
        throw new SandboxError(
          `A trial command failed in the container: ${output}`,
          'Use an image with sh and socat, on an engine that runs on this machine and is not rootless.',
        );
      }
      if (!policy.openNetwork && !refusedHosts.includes(probeHost)) {
        throw new SandboxError(
          "A container can't reach the socket of the network allow-list, as happens when the engine runs in a virtual machine.",
          'Use --sandbox native or --sandbox sbx, or set access.openNetwork to do without the allow-list.',
        );
      }
      return { status: 'ok', detail: `Docker runs ${policy.image ?? defaultImage}.`, fix: null };
    }),
    async interactive(original) {
      const request = forLogin(original);
      return engine
        .client(request.userEnv)
        .command([
          ...['run', '--rm', '--interactive', '--tty', '--workdir', request.box.lane],
          ...['--pull', request.policy.image ? 'missing' : 'never'],
          ...assignments(packEnvironment(containerEnvironment(request))).flatMap((assignment) => ['--env', assignment]),
          ...confinementArguments(request, user(), () => {}),
          ...['--', request.policy.image ?? defaultImage, '-c', entryScript(), 'ralphd', ...request.argv],
        ]).argv;
    },
    release: async (boxId) => void (await removeIdle(engine.boxPrefix(boxId))),
    async endLeftovers() {
      if (await removeIdle(engine.prefix)) engine.forget();
    },
  };
}

/** `attached` is the client that shows the container's output and exits with its code. */
function followContainer(docker: Client, name: string, attached: Launched): Launched {
  let ending: Promise<void> | undefined;
  const stop = async (): Promise<void> => {
    await docker.ask(['kill', '--signal', 'TERM', name]);
    await Promise.race([attached.exited, sleep(graceMs)]);
    await docker.ask(['rm', '--force', name]);
    attached.end();
  };
  const exited = attached.exited.then(async ({ code }): Promise<Exit> => {
    const wasEnded = ending !== undefined;
    // From here on the name may go to the next launch, so a late `end` must do nothing.
    ending ??= Promise.resolve();
    await ending;
    if (wasEnded || code === 0) return { code: wasEnded ? null : code, outOfMemory: false };
    const { stdout } = await docker.ask(['inspect', '--format', '{{.State.OOMKilled}}', name]);
    return { code, outOfMemory: stdout === 'true' };
  });
  return {
    exited,
    end() {
      ending ??= stop();
    },
  };
}

function failedCreation(complaint: string, image: string): SandboxError {
  const cause = `Docker could not create the container: ${complaint}`;
  if (/permission denied/i.test(complaint))
    return new SandboxError(cause, 'sudo usermod -aG docker "$USER", then log in again.');
  if (/connect to the docker|daemon running/i.test(complaint))
    return new SandboxError(cause, 'Start Docker: sudo systemctl start docker');
  if (image === defaultImage && /no such image/i.test(complaint)) {
    return new SandboxError(cause, `In ralphd's folder, run: docker build --target agent --tag ${defaultImage} docker`);
  }
  return new SandboxError(cause, `Mend what Docker names, and check that this works: docker run --rm ${image} true`);
}
