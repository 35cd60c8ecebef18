import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from '@ralphd/contracts';
import { type Backend, type Services, withCleanUp } from '../backend.ts';
import { entryScript, packEnvironment, packedVariable } from '../entry-script.ts';
import { assignments, cacheEnvironment, portableEnvironment } from '../environment.ts';
import type { InteractiveRequest } from '../launcher.ts';
import { forLogin } from '../login.ts';
import { graceMs } from '../processes/family.ts';
import { probeWith, SandboxError } from '../trial.ts';
import { type Client, Engine } from './engine.ts';
import { creationArguments } from './sbx-arguments.ts';
import { refusedHosts, requireAllowList } from './sbx-network.ts';

/** Docker Sandboxes: a small virtual machine per lane, which is stopped after each launch. */
export function createSbx(services: Services): Backend {
  const engine = new Engine('sbx', 'Install Docker Sandboxes: https://docs.docker.com/ai/sandboxes/', services);
  /** What each sandbox was made with. Mounts can't change, so a new policy makes a new sandbox. */
  const made = new Map<string, string>();

  const ensureSandbox = async (sbx: Client, name: string, request: InteractiveRequest): Promise<void> => {
    const { policy, userEnv } = request;
    const creation = creationArguments(name, request);
    const hosts = policy.openNetwork ? ['**'] : policy.access.hosts;
    const wanted = JSON.stringify([creation, hosts]);
    if (made.get(name) === wanted) return;

    engine.remember(userEnv);
    made.delete(name);
    await sbx.ask(['rm', '--force', name]);
    await demand(sbx, creation);
    if (hosts.length > 0) await demand(sbx, ['policy', 'allow', 'network', '--sandbox', name, hosts.join(',')]);
    made.set(name, wanted);
  };

  const removeIdle = async (prefix: string): Promise<boolean> => {
    const sbx = engine.rememberedClient();
    const listing = await sbx?.ask(['ls', '--quiet']);
    if (!sbx || !listing?.ok) return false;
    const names = engine.idle(listing.stdout, prefix);
    for (const name of names) made.delete(name);
    return (await Promise.all(names.map((name) => sbx.ask(['rm', '--force', name])))).every(({ ok }) => ok);
  };

  return {
    name: 'sbx',
    launch: (request) =>
      withCleanUp(async (defer) => {
        const sbx = engine.client(request.userEnv);
        const { name, free } = engine.takeName(request.box.id);
        defer(free);
        await ensureSandbox(sbx, name, request);
        if (!request.policy.openNetwork) await requireAllowList(sbx, name);
        defer(async () => {
          for (const host of await refusedHosts(sbx, name, request.policy.access.hosts)) request.onRefusedHost?.(host);
        });
        const exec = [
          'exec',
          '--interactive',
          '--workdir',
          request.cwd,
          '--env',
          packedVariable,
          name,
          ...entry(request),
        ];
        const attached = await services.supervisor.start(sbx.command(exec, environment(request)), request);

        let stopping: Promise<unknown> | undefined;
        const stop = async (): Promise<void> => {
          if (!(await sbx.ask(['stop', name])).ok) made.delete(name);
          attached.end();
        };
        const warnThenStop = async (): Promise<void> => {
          await sbx.ask(['exec', name, '/bin/sh', '-c', 'kill -TERM -1']);
          await Promise.race([attached.exited, sleep(graceMs)]);
          await stop();
        };
        return {
          exited: attached.exited.then(async ({ code }) => {
            const wasEnded = stopping !== undefined;
            stopping ??= stop();
            await stopping;
            return { code: wasEnded ? null : code, outOfMemory: false };
          }),
          end() {
            stopping ??= warnThenStop();
          },
        };
      }),
    probe: probeWith(async (userEnv, { openNetwork }) => {
      const sbx = engine.client(userEnv);
      await demand(sbx, ['ls', '--quiet']);
      if (openNetwork) return { status: 'ok', detail: 'Docker Sandboxes answers.', fix: null };
      await requireAllowList(sbx);
      return {
        status: 'warn',
        detail: 'Docker Sandboxes answers. The hosts that its own policy allows are open too.',
        fix: 'To close them, run sbx policy reset and choose Locked Down.',
      };
    }),
    async interactive(original) {
      const request = forLogin(original);
      const sbx = engine.client(request.userEnv);
      const { name, free } = engine.takeName(`${request.box.id}-login`);
      await ensureSandbox(sbx, name, request).finally(free);
      const variables = assignments(environment(request)).flatMap((assignment) => ['--env', assignment]);
      return sbx.command([
        'exec',
        '--interactive',
        '--tty',
        '--workdir',
        request.box.lane,
        ...variables,
        name,
        ...entry(request),
      ]).argv;
    },
    release: async (boxId) => void (await removeIdle(engine.boxPrefix(boxId))),
    async endLeftovers() {
      if (await removeIdle(engine.prefix)) engine.forget();
    },
  };
}

function entry({ argv }: InteractiveRequest): string[] {
  return ['/bin/sh', '-c', entryScript(), 'ralphd', ...argv];
}

function environment({ box, policy, userEnv }: InteractiveRequest): Environment {
  return packEnvironment({
    ...portableEnvironment(userEnv),
    ...cacheEnvironment(box.cache),
    TMPDIR: box.temp,
    ...policy.access.env,
  });
}

async function demand(sbx: Client, args: string[]): Promise<void> {
  const { ok, complaint } = await sbx.ask(args);
  if (!ok)
    throw new SandboxError(
      `sbx ${args[0]} failed: ${complaint}`,
      'Mend what it names. If you are not signed in, run: sbx login',
    );
}
