import { userInfo } from 'node:os';
import type { Environment } from '@ralphd/contracts';
import type { Defer, Services } from '../backend.ts';
import {
  cacheEnvironment,
  homeOf,
  machineEnvironment,
  proxyEnvironment,
  userProxyEnvironment,
} from '../environment.ts';
import type { InteractiveRequest, LaunchRequest } from '../launcher.ts';
import type { Command } from '../processes/supervisor.ts';
import { planView, type Surroundings, type View } from '../view/mounts.ts';
import { resolveLinks } from '../view/paths.ts';
import { browserEnvironment, toolchainPaths } from '../view/toolchains.ts';

/** One operating system's way to confine a process. */
export interface Confinement {
  title: string;
  /** How a process reaches its proxy. */
  proxyKind: 'socket' | 'port';
  /** `proxy` is the proxy's address, or undefined to share this machine's network. */
  command(request: LaunchRequest, proxy: string | undefined, services: Services, defer: Defer): Promise<Command>;
  interactive(request: InteractiveRequest, services: Services): Promise<string[]>;
}

/** This machine's files, read-only, less the home folder and `system.private`, plus the user's toolchains. */
export function nativeView(request: InteractiveRequest, system: Omit<Surroundings, 'base'>): View {
  const { box, policy, userEnv } = request;
  const writable = [box.lane, box.temp, box.cache, ...policy.access.writable].map((path) => resolveLinks(path).path);
  return planView(request, {
    ...system,
    base: 'readable',
    private: [homeOf(userEnv), ...accountHome(), ...system.private],
    tools: [...toolchainPaths(userEnv, writable), ...system.tools],
  });
}

export function nativeEnvironment(
  { box, policy, userEnv }: InteractiveRequest,
  temp: string,
  proxyUrl?: string,
): Environment {
  return {
    ...machineEnvironment(userEnv),
    ...cacheEnvironment(box.cache),
    ...browserEnvironment(userEnv),
    ...(proxyUrl ? proxyEnvironment(proxyUrl) : userProxyEnvironment(userEnv)),
    MISE_TRUSTED_CONFIG_PATHS: box.lane,
    TMPDIR: temp,
    ...policy.access.env,
  };
}

/** The account's home folder, whatever HOME says. A container's user may have no account. */
function accountHome(): string[] {
  try {
    return [userInfo().homedir];
  } catch {
    return [];
  }
}
