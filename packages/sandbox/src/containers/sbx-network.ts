import { SandboxError } from '../trial.ts';
import type { Client } from './engine.ts';

/** Under Docker's "Open" preset every host is allowed, whatever a sandbox's own rules say. */
export async function requireAllowList(sbx: Client, name?: string): Promise<void> {
  const { ok, stdout, complaint } = await sbx.ask([
    'policy',
    'check',
    'network',
    ...(name ? ['--sandbox', name] : []),
    'probe.invalid',
  ]);
  if (!ok && /denied/i.test(stdout)) return;
  throw new SandboxError(
    ok
      ? 'Docker Sandboxes allows every host, so the allow-list would not hold.'
      : `sbx could not check its network policy: ${complaint}`,
    ok ? 'Run sbx policy reset and choose Locked Down, or set access.openNetwork.' : 'Update sbx, then run: sbx login',
  );
}

/** The hosts that a sandbox was refused and still may not reach, as `access.hosts` would name them. */
export async function refusedHosts(sbx: Client, name: string, allowed: string[]): Promise<string[]> {
  const { ok, stdout } = await sbx.ask(['policy', 'log', name, '--json']);
  const log: { blocked_hosts?: { host: string }[] | null } = ok ? JSON.parse(stdout) : {};
  const hosts = (log.blocked_hosts ?? []).map(({ host }) => host.replace(/:(80|443)$/, ''));
  return [...new Set(hosts)].filter((host) => !allowed.includes(host));
}
