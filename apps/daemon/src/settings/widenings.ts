import { createHash } from 'node:crypto';
import { AgentName, type Grant, type SettingsLayer } from '@ralphd/contracts';
import { agentVariableGrant } from '@ralphd/preflight';
import { get, set, unset } from 'es-toolkit/compat';
import type { CheckoutFiles } from './checkout-files.ts';

/** The grant that one value of a setting needs, or null if that value widens nothing. */
type GrantOf = (value: unknown, files: CheckoutFiles) => Grant | null;

interface Widening {
  setting: string;
  grant: GrantOf;
  /** It matters even where the user has chosen to run with no sandbox. */
  always?: boolean;
}

/** Each `kind` belongs to one meaning, here and in preflight, so that no approval can stand in for another. */
const each =
  (kind: string, title: (value: string) => string, reach: string) =>
  (value: unknown): Grant => ({ key: `${kind}:${value}`, title: title(String(value)), reach });

/** A link in the repository must not pass for the harmless path that it is named as. */
const eachPath =
  (kind: string, title: (path: string) => string, reach: string): GrantOf =>
  (path, files) => {
    const target = files.linkedOutside(String(path));
    return each(kind, title, reach)(target ? `${path} (a link to ${target})` : path);
  };

/** The key also holds the files of the repository that the command names, so a changed script asks again. */
const runsOnHost =
  (kind: string): GrantOf =>
  (command, files) => {
    const words = [String(command), ...String(command).split(/[\s;&|<>()'"=]+/)];
    const scripts = words.flatMap((word) => files.bytesInside(word) ?? []);
    const digest = scripts.reduce((hash, bytes) => hash.update(bytes), createHash('sha256')).digest('hex');
    return {
      key: `${kind}:${command}${scripts.length > 0 ? ` #${digest.slice(0, 16)}` : ''}`,
      title: `Run \`${command}\``,
      reach: 'It runs on this machine as you, outside the sandbox.',
    };
  };

const when =
  (wanted: unknown, grant: Grant): GrantOf =>
  (value) =>
    value === wanted ? grant : null;

export const hostGrant = each(
  'host',
  (host) => `Reach ${host}`,
  'The agent can send anything that it can read to this host.',
);
const releaseStep = each(
  'release',
  (command) => `Release with \`${command}\``,
  'It runs with your deploy credentials.',
);

/** Every setting that loosens the sandbox, runs on the host, or changes who pays or who hears. */
const widenings: Widening[] = [
  {
    setting: 'sandbox',
    grant: when('none', {
      key: 'sandbox:none',
      title: 'Run with no sandbox',
      reach: 'The agent can do anything that you can.',
    }),
  },
  {
    setting: 'image',
    grant: each('image', (image) => `Use the image ${image}`, "Its programs get the agent's login."),
  },
  {
    setting: 'memoryMax',
    grant: when('infinity', {
      key: 'memory:unlimited',
      title: 'Lift the memory cap',
      reach: "A runaway agent can take all of this machine's memory.",
    }),
  },
  { setting: 'access.hosts', grant: hostGrant },
  {
    setting: 'access.env',
    grant: (name) => agentVariableGrant(String(name)),
  },
  { setting: 'access.read', grant: eachPath('read', (path) => `Read ${path}`, 'The agent can read everything there.') },
  {
    setting: 'access.write',
    grant: eachPath('write', (path) => `Write to ${path}`, 'The agent can change or delete everything there.'),
  },
  {
    setting: 'access.openNetwork',
    grant: when(true, {
      key: 'network:open',
      title: "Share this machine's network",
      reach: 'The agent can reach any host, and every local service.',
    }),
  },
  {
    setting: 'copyFiles',
    grant: eachPath('copy', (path) => `Copy ${path} into each lane`, 'The agent can read the secrets in it.'),
  },
  { setting: 'browser', grant: runsOnHost('browser') },
  {
    setting: 'agentCommand',
    grant: each(
      'agent',
      (command) => `Use \`${command}\` as the agent`,
      'The files that it names become readable in the sandbox.',
    ),
  },
  { setting: 'preflight.probes', grant: (probe, files) => runsOnHost('probe')(get(probe, 'command'), files) },
  {
    setting: 'notify.webhook',
    always: true,
    grant: each('webhook', (url) => `Notify ${url}`, 'It hears what each loop asks and how it ends.'),
  },
  { setting: 'release.deploy', grant: releaseStep },
  { setting: 'release.check', grant: releaseStep },
  {
    setting: 'release.env',
    grant: each(
      'release-env',
      (name) => `Pass ${name} to release steps`,
      'Merged code can use it while it is deployed.',
    ),
  },
  {
    setting: 'release.hosts',
    grant: each('release-host', (host) => `Let release steps reach ${host}`, 'They can send anything there.'),
  },
  {
    setting: 'release.approve',
    grant: when(false, {
      key: 'release:unasked',
      title: 'Deploy without asking',
      reach: 'Merged work goes to production unseen.',
    }),
  },
  ...AgentName.options.flatMap((agent): Widening[] => [
    { setting: `agents.${agent}.command`, grant: runsOnHost(`${agent}-program`) },
    {
      setting: `agents.${agent}.useApiKey`,
      always: true,
      grant: when(true, {
        key: `api-key:${agent}`,
        title: `Pay for ${agent} with your API key`,
        reach: 'Usage is billed to the key, not to your subscription.',
      }),
    },
  ]),
];

/** Splits a repository's settings into what may apply now, and the approvals that the rest waits for. */
export function withoutWidenings(
  layer: SettingsLayer,
  files: CheckoutFiles,
  approved: ReadonlySet<string>,
  unsandboxed: boolean,
): { values: SettingsLayer; pending: Grant[] } {
  const values = structuredClone(layer);
  const pending: Grant[] = [];
  delete values.allowedHosts;
  for (const { setting, grant, always } of widenings) {
    const value: unknown = get(values, setting);
    if (value === undefined || (unsandboxed && !always)) continue;
    const allowed = [value].flat().filter((item) => {
      const needed = grant(item, files);
      if (needed === null || approved.has(needed.key)) return true;
      pending.push(needed);
      return false;
    });
    if (Array.isArray(value)) set(values, setting, allowed);
    else if (allowed.length === 0) unset(values, setting);
  }
  return { values, pending };
}
