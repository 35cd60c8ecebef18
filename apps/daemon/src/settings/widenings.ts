import { AgentName, type Grant, type SettingsLayer } from '@ralphd/contracts';
import { get, set, unset } from 'es-toolkit/compat';

interface Widening {
  setting: string;
  /** The grant that one value of it needs, or null if that value widens nothing. */
  grant(value: unknown): Grant | null;
  /** It matters even where the user has chosen to run with no sandbox. */
  always?: boolean;
}

const each =
  (kind: string, title: (value: string) => string, reach: string): Widening['grant'] =>
  (value) => {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    return { key: `${kind}:${text}`, title: title(text), reach };
  };

const when =
  (wanted: unknown, grant: Grant): Widening['grant'] =>
  (value) =>
    value === wanted ? grant : null;

export const hostGrant = each(
  'host',
  (host) => `Reach ${host}`,
  'The agent can send anything that it can read to this host.',
);
const runsOnHost = each(
  'run',
  (command) => `Run \`${command}\``,
  'It runs on this machine as you, outside the sandbox.',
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
    grant: each('env', (name) => `Pass ${name}`, "The agent can read this variable's value, and use it."),
  },
  { setting: 'access.read', grant: each('read', (path) => `Read ${path}`, 'The agent can read everything there.') },
  {
    setting: 'access.write',
    grant: each('write', (path) => `Write to ${path}`, 'The agent can change or delete everything there.'),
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
    grant: each('copy', (path) => `Copy ${path} into each lane`, 'The agent can read the secrets in it.'),
  },
  { setting: 'browser', grant: runsOnHost },
  {
    setting: 'agentCommand',
    grant: each(
      'agent',
      (command) => `Use \`${command}\` as the agent`,
      'The files that it names become readable in the sandbox.',
    ),
  },
  { setting: 'preflight.probes', grant: (probe) => runsOnHost((probe as { command: string }).command) },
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
    { setting: `agents.${agent}.command`, grant: runsOnHost },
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
      const needed = grant(item);
      if (needed === null || approved.has(needed.key)) return true;
      pending.push(needed);
      return false;
    });
    if (Array.isArray(value)) set(values, setting, allowed);
    else if (allowed.length === 0) unset(values, setting);
  }
  return { values, pending };
}
