import { posix } from 'node:path';
import type { Environment, Grant, PreflightItem, Settings } from '@ralphd/contracts';
import type { ProjectCommands } from '../commands/project-commands.ts';
import { isPublic } from '../grants/granted-access.ts';
import { hostGrant, isDeployCredential, variableGrant } from '../grants/grants.ts';
import { findProgram } from '../host/files.ts';
import type { ProjectNeeds } from '../needs/project-needs.ts';
import type { Variables } from '../needs/variables.ts';

export interface PreflightInput {
  projectDir: string;
  env: Environment;
  settings: Settings;
  /** The keys of the approved grants. */
  approved: ReadonlySet<string>;
  remoteHost: string | null;
  commands: ProjectCommands;
  needs: ProjectNeeds;
  /** Items probed elsewhere. They are listed first. */
  others: Promise<PreflightItem[]>[];
  fix: boolean;
  /** Per command. Default: 20 seconds. */
  timeoutMs?: number;
}

export interface ProbeContext extends PreflightInput {
  variables: Variables;
  /** The shell commands that this loop runs itself, after settings. */
  loop: { checks: string[]; dev: string | null; inLane: string[] };
  /** The programs that those commands call, directly or through package scripts, and those that `npx` fetches. */
  calls: { inLane: string[]; release: string[]; fetched: string[] };
}

export type Probe = (context: ProbeContext) => PreflightItem[] | Promise<PreflightItem[]>;

/** `fail` only where this loop is sure to fail. */
export type Severity = 'warn' | 'fail';

export function ok(name: string, detail: string): PreflightItem {
  return { name, status: 'ok', detail, fix: null };
}

export function problem(status: Severity, name: string, detail: string, fix: string | null): PreflightItem {
  return { name, status, detail, fix };
}

export function awaitsApproval(status: Severity, name: string, detail: string, grant: Grant): PreflightItem {
  return { name, status, detail, fix: `Approve "${grant.title}".`, grant };
}

export function notInstalled(context: ProbeContext, item: PreflightItem, npmPackage: string): PreflightItem {
  return { ...item, fix: `npm install --global ${npmPackage}`, fixable: findProgram('npm', context.env) !== null };
}

/** A container has its image's programs, so this machine's say nothing. */
export function usesHostPrograms({ settings }: ProbeContext): boolean {
  return settings.sandbox === 'native' || settings.sandbox === 'none';
}

export function limitsNetwork({ settings }: ProbeContext): boolean {
  return settings.sandbox !== 'none' && !settings.access.openNetwork;
}

/** An item for each host that the sandbox would refuse. */
export function refusedHosts(
  context: ProbeContext,
  status: Severity,
  hosts: string[],
  user: string,
  listed: string[] = [],
): PreflightItem[] {
  const allowed = [...context.settings.access.hosts, ...listed, context.remoteHost];
  const isAllowed = (host: string): boolean =>
    context.approved.has(hostGrant(host).key) ||
    allowed.some((entry) => entry === host || (entry?.startsWith('*.') && host.endsWith(entry.slice(1))));
  return (limitsNetwork(context) ? hosts : [])
    .filter((host) => !isAllowed(host))
    .map((host) => awaitsApproval(status, host, `${user} uses this host, which the sandbox refuses.`, hostGrant(host)));
}

/** Whether a lane has that `.env` or MCP file. */
export function isInLane({ needs, settings }: ProbeContext, file: string): boolean {
  return needs.committedFiles.includes(file) || settings.copyFiles.some((copied) => posix.normalize(copied) === file);
}

/** Whether a process in a lane sees the user's value, in its environment or in a `.env` file. */
export function reachesLane(context: ProbeContext, name: string): boolean {
  const { variables, settings, approved } = context;
  const variable = variables.get(name);
  return (
    variable !== undefined &&
    (isPublic(name, variables) ||
      settings.access.env.includes(name) ||
      variable.files.some((file) => isInLane(context, file)) ||
      (approved.has(variableGrant(name).key) && !isDeployCredential(name)))
  );
}
