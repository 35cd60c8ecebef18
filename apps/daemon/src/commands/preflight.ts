import { join } from 'node:path';
import { adapters } from '@ralphd/agents';
import { type AgentName, combineAccess, type PreflightItem, UserError } from '@ralphd/contracts';
import { runPreflight } from '@ralphd/preflight';
import { diagnoseRepository } from '@ralphd/workspace';
import { chooseAgent, type Draft, draftOf, outlineOf } from './draft.ts';
import type { Daemon, Handlers } from './handlers.ts';

/** A loop that didn't start, with the whole checklist. */
export class PreflightRefusal extends UserError {
  constructor(readonly items: PreflightItem[]) {
    const red = items.filter(({ status }) => status === 'fail');
    super(
      `Preflight failed. ${red.map(({ name, detail }) => `${name}: ${detail}`).join(' ')}`,
      red.map(({ fix }) => fix).join(' '),
      'preflight',
    );
  }
}

/** With no agent yet, it is chosen beside the other probes. */
type Outline = Omit<Draft, 'agent'> & Partial<Pick<Draft, 'agent'>>;

export async function checkBeforeLoop(daemon: Daemon, draft: Outline, fix = false): Promise<PreflightItem[]> {
  const { site, reach, settings, commands } = draft;
  const approvals = draft.pending.map(
    (grant): PreflightItem => ({
      name: grant.title,
      status: 'fail',
      detail: `This project's settings ask for it. ${grant.reach}`,
      fix: 'Approve it in the dashboard, or with `ralphd preflight` in a terminal; or take the setting out.',
      grant,
    }),
  );
  const { image, memoryMax, access } = settings;
  const sandbox = daemon.launchers
    .get(settings.sandbox)
    .probe(reach.env, { image, memoryMax, openNetwork: access.openNetwork });
  const others = [
    checkAgents(draft),
    diagnoseRepository(site.repository),
    sandbox.then((item) => [item]),
    Promise.resolve(approvals),
  ];
  for (const other of others) other.catch(() => {});
  const [remoteHost, needs] = await Promise.all([reach.remoteHost(), reach.needs()]);
  const approved = daemon.store.projects.approved(site.project.id);
  return runPreflight({
    projectDir: site.project.path,
    env: reach.env,
    settings,
    approved,
    remoteHost,
    commands,
    needs,
    others,
    fix,
  });
}

async function checkAgents({ agent: chosen, settings, inspect, pending }: Outline): Promise<PreflightItem[]> {
  // Until the program that settings name is approved, the agent that would be checked is the wrong one.
  if (pending.some(({ key }) => /^(agent|\w+-program):/.test(key))) return [];
  const agent = chosen ?? (await chooseAgent(settings, inspect));
  const needed = new Set([agent, ...Object.values(settings.roles).flatMap((role) => role.agent ?? [])]);
  const check = async (name: AgentName): Promise<PreflightItem> => {
    const { installed, loggedIn, version, payer, fix } = await inspect(name);
    const item = { name: name === agent ? 'agent' : `agent ${name}`, fix };
    if (installed && loggedIn)
      return { ...item, status: 'ok', detail: `${[name, version].filter(Boolean).join(' ')}, paid for by ${payer}.` };
    const fault =
      name === 'command'
        ? 'The command agent has no command'
        : `${name} is not ${installed ? 'logged in' : 'installed'}`;
    return needed.has(name)
      ? { ...item, status: 'fail', detail: `${fault}.` }
      : { ...item, status: 'warn', detail: `${fault}, so it can't be a fallback.` };
  };
  return Promise.all([...new Set([...needed, ...settings.fallback])].map(check));
}

export const preflightCommands = {
  async runPreflight(daemon, { fix, ...request }) {
    // Fixes change what the first round saw, so the answer comes from a second.
    if (fix) await checkBeforeLoop(daemon, await outlineOf(daemon, request), true);
    return checkBeforeLoop(daemon, await outlineOf(daemon, request));
  },

  /** The native sandbox uses the login that the agent keeps on this machine. A container has its own. */
  async getLoginCommand(daemon, { agent: asked, ...request }) {
    const { site, reach, settings, agent: usual } = await draftOf(daemon, request);
    const agent = asked ?? usual;
    const context = reach.agentContext(agent, settings);
    const argv = adapters[agent].loginCommand(context);
    if (settings.sandbox === 'native' || settings.sandbox === 'none') return { argv };
    const folder = join(daemon.folders.home, 'logins', agent);
    const box = {
      id: `login-${agent}`,
      lane: join(folder, 'work'),
      temp: join(folder, 'tmp'),
      cache: daemon.folders.lane(site.project.id, '', 0).cache,
    };
    const policy = reach.policy(settings, agent, combineAccess(await adapters[agent].access(context)));
    return {
      argv: await daemon.launchers.get(settings.sandbox).interactive({ box, policy, userEnv: reach.env, argv }),
    };
  },
} satisfies Partial<Handlers>;
