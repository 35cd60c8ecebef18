import { devNull } from 'node:os';
import { dirname, join, relative } from 'node:path';
import type { Environment } from '@ralphd/contracts';
import { inside } from '../entry-script.ts';
import {
  cacheEnvironment,
  certificateVariables,
  homeOf,
  pick,
  portableEnvironment,
  proxyEnvironment,
  userProxyEnvironment,
} from '../environment.ts';
import type { InteractiveRequest } from '../launcher.ts';
import { memoryBytes } from '../processes/memory-cap.ts';
import { planView, protect, type View } from '../view/mounts.ts';
import { inspect, isWithin, isWithinAny, resolveLinks } from '../view/paths.ts';

/** The image brings its own programs, and this machine's must not cover them. */
const systemFolders = ['/bin', '/sbin', '/lib', '/lib64', '/usr'];

export function containerEnvironment({ box, policy, userEnv }: InteractiveRequest): Environment {
  return {
    ...portableEnvironment(userEnv),
    ...pick(userEnv, certificateVariables),
    ...cacheEnvironment(box.cache),
    ...(policy.openNetwork ? userProxyEnvironment(userEnv) : proxyEnvironment(`http://127.0.0.1:${inside.proxyPort}`)),
    HOME: homeOf(userEnv),
    TMPDIR: inside.temp,
    ...policy.access.env,
  };
}

/** The options of `docker create` and `docker run` that confine a container. `ensure` is that of `protect`. */
export function confinementArguments(
  request: InteractiveRequest,
  user: string,
  ensure: (paths: string[]) => void,
): string[] {
  const { box, policy, userEnv } = request;
  const view = planView(request, {
    base: 'hidden',
    private: [],
    tools: Object.values(pick(userEnv, certificateVariables)),
  });
  protect(view, policy.access.protected, ensure);
  const bytes = memoryBytes(policy.memoryMax);
  return [
    ...['--init', '--user', user, '--cap-drop', 'ALL', '--security-opt', 'no-new-privileges'],
    ...['--network', policy.openNetwork ? 'host' : 'none', '--shm-size', '1g', '--log-driver', 'none'],
    ...(bytes === undefined ? [] : ['--memory', String(bytes), '--memory-swap', String(bytes)]),
    ...(view.shows(homeOf(userEnv)) ? [] : ['--tmpfs', `${homeOf(userEnv)}:exec,mode=1777`]),
    ...mountArguments(view, request),
    ...bind(box.temp, inside.temp),
    ...['--entrypoint', '/bin/sh'],
  ];
}

export function bind(source: string, target: string, ...options: string[]): string[] {
  return mount('type=bind', `source=${source}`, `target=${target}`, ...options);
}

/** Docker reads the fields as one line of CSV. */
function mount(...fields: string[]): string[] {
  return [
    '--mount',
    fields.map((field) => (/[",\n]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field)).join(','),
  ];
}

function mountArguments(view: View, { box, policy }: InteractiveRequest): string[] {
  const named = [box.lane, box.temp, box.cache, ...policy.access.writable, ...policy.access.readable];
  const aliases = named.map((name) => ({ name, real: resolveLinks(name).path }));
  // A container has none of this machine's symlinks, so a path is also mounted under each name that leads to it.
  const namesOf = (path: string): string[] => [
    ...new Set([
      path,
      ...aliases.filter(({ real }) => isWithin(path, real)).map(({ name, real }) => join(name, relative(real, path))),
    ]),
  ];
  return view.mounts().flatMap(({ path, visibility }) => {
    if (visibility === 'readable' && isWithinAny(path, systemFolders)) return [];
    return namesOf(path).flatMap((target) => {
      if (visibility === 'writable') return bind(path, target);
      if (visibility === 'readable') return bind(path, target, 'readonly');
      if (!view.shows(dirname(path))) return [];
      return inspect(path)?.isDirectory() ? mount('type=tmpfs', `target=${target}`) : bind(devNull, target, 'readonly');
    });
  });
}
