import type { InteractiveRequest } from '../launcher.ts';
import { memoryBytes } from '../processes/memory-cap.ts';
import { SandboxError } from '../trial.ts';
import { planView } from '../view/mounts.ts';
import { inspect, isWithin, resolveLinks } from '../view/paths.ts';

/** The agents for which Docker has a template. The others run in its plain shell. */
const templates = ['claude', 'codex', 'gemini'];

export function creationArguments(name: string, request: InteractiveRequest): string[] {
  const { box, policy } = request;
  const bytes = memoryBytes(policy.memoryMax);
  const lane = resolveLinks(box.lane).path;
  const resolved = (paths: string[]): string[] => paths.map((path) => resolveLinks(path).path);
  const [hidden, unwritable] = [resolved(policy.hidden), resolved(policy.access.protected)];
  // sbx mounts whole folders only, so one that holds something hidden or protected stays out.
  const holds = (folder: string, paths: string[]): boolean =>
    paths.some((path) => path !== folder && isWithin(path, folder));
  const unmountable = unwritable.find((path) => isWithin(path, lane));
  if (unmountable)
    throw new SandboxError(
      `sbx can't protect ${unmountable} inside a lane.`,
      'Use --sandbox native or --sandbox docker.',
    );
  const folders = planView(request, { base: 'hidden', private: [], tools: [] })
    .mounts()
    .flatMap(({ path, visibility }) => {
      if (path === lane || !inspect(path)?.isDirectory() || holds(path, hidden)) return [];
      if (visibility === 'readable') return [`${path}:ro`];
      return visibility === 'writable' && !unwritable.some((other) => isWithin(other, path)) ? [path] : [];
    });
  return [
    ...['create', '--name', name],
    ...(bytes === undefined ? [] : ['--memory', `${Math.ceil(bytes / 2 ** 20)}m`]),
    ...(policy.image ? ['--template', policy.image] : []),
    ...[templates.includes(policy.agent) ? policy.agent : 'shell', lane, ...folders],
  ];
}
