import { adapters } from '@ralphd/agents';
import { type AgentName, type Environment, type Settings, UserError } from '@ralphd/contracts';
import { configuredChecks } from '@ralphd/core';
import type { ProjectCommands } from '@ralphd/preflight';
import pLimit from 'p-limit';
import type { Services } from '../services.ts';
import type { LoopRow } from '../store/index.ts';
import { Branch } from './branch.ts';
import { Controls } from './controls.ts';
import { loginEnvironment } from './login-environment.ts';
import { LoopLane } from './loop-lane.ts';
import { Reach } from './reach.ts';
import type { Site } from './site.ts';

/** What settings say, over what was discovered in one version of the project. */
export async function commandsAt(site: Site, settings: Settings, tree: string): Promise<ProjectCommands> {
  const found = await site.discover(tree);
  const { setup, dev } = settings;
  const ownSetup = setup ? { command: setup, inputs: found.setup?.inputs ?? [] } : null;
  return {
    checks: configuredChecks(settings) ?? found.checks,
    setup: setup === undefined ? found.setup : ownSetup,
    dev: dev === undefined ? found.dev : dev || null,
  };
}

/** What one loop's steps share while the daemon runs. All of it can be rebuilt from the store and git. */
export class Workplace {
  readonly branch: Branch;
  readonly controls: Controls;
  readonly lanes = new Map<number, LoopLane>();
  /** The trees that the last iterations left: going back to one of them is no progress. */
  readonly recentTrees: string[] = [];
  private readonly checkSlots = pLimit(Number.POSITIVE_INFINITY);
  private readonly usable = new Set<AgentName>();
  private preparing = new AbortController();
  private reaching: Promise<Reach> | undefined;

  constructor(
    readonly services: Services,
    readonly site: Site,
    readonly loopId: string,
  ) {
    const { store, folders } = services;
    this.branch = new Branch(store, site.repository, loopId);
    const vetAgents = (settings: Settings, loop: LoopRow): Promise<Settings> => this.vetAgents(settings, loop);
    this.controls = new Controls({ store, home: folders.home, site, branch: this.branch, vetAgents }, loopId);
  }

  get loop(): LoopRow {
    return this.services.store.loops.get(this.loopId);
  }

  /** In the environment of whoever started or resumed the loop; after a restart, in the login shell's. */
  reach(): Promise<Reach> {
    this.reaching ??= loginEnvironment().then((env) => new Reach(this.services, this.site, env));
    return this.reaching;
  }

  setReach(reach: Reach | undefined): void {
    this.reaching = reach && Promise.resolve(reach);
  }

  setEnvironment(env: Environment | undefined): void {
    this.setReach(env && new Reach(this.services, this.site, env));
  }

  /** Aborts the work on lanes that are being prepared ahead. */
  get preparation(): AbortSignal {
    return this.preparing.signal;
  }

  abandonPreparation(): void {
    this.preparing.abort();
    this.preparing = new AbortController();
  }

  lane(number: number): LoopLane {
    const lane = this.lanes.get(number) ?? new LoopLane(this, number);
    this.lanes.set(number, lane);
    return lane;
  }

  commandsAt(tree: string): Promise<ProjectCommands> {
    return commandsAt(this.site, this.loop.settings, tree);
  }

  inCheckSlot<Result>(check: () => Promise<Result>): Promise<Result> {
    this.checkSlots.concurrency = this.loop.settings.parallelChecks ?? Number.POSITIVE_INFINITY;
    return this.checkSlots(check);
  }

  noteRefusedHost(host: string): void {
    const { store } = this.services;
    if (!store.refusedHosts.add(this.site.project.id, this.loopId, host)) return;
    store.events.add(this.loopId, {
      topic: 'host',
      level: 'info',
      text: `The sandbox refused ${host}. Allow it in the inbox, or with \`ralphd host allow\`.`,
    });
  }

  /** Leaves out the fallbacks that cannot run, and refuses a change to an agent that cannot. */
  async vetAgents(settings: Settings, loop: LoopRow): Promise<Settings> {
    const faultOf = async (agent: AgentName): Promise<string | null> => {
      if (agent === loop.agent || this.usable.has(agent)) return null;
      const { installed, loggedIn, fix } = await adapters[agent].inspect(
        (await this.reach()).agentContext(agent, settings),
      );
      if (!installed || !loggedIn) return fix ?? 'Install it, and log in.';
      this.usable.add(agent);
      return null;
    };
    const [fault, ...faults] = await Promise.all([settings.agent ?? loop.agent, ...settings.fallback].map(faultOf));
    if (fault) throw new UserError(`The agent ${settings.agent} is not ready.`, fault);
    return { ...settings, fallback: settings.fallback.filter((_, index) => faults[index] === null) };
  }
}

/** The workplaces of the loops that are in use. */
export class Workplaces {
  private readonly open = new Map<string, Workplace>();

  constructor(private readonly services: Services) {}

  async of(loopId: string): Promise<Workplace> {
    return (
      this.open.get(loopId) ??
      this.at(await this.services.sites.of(this.services.store.loops.get(loopId).projectId), loopId)
    );
  }

  at(site: Site, loopId: string): Workplace {
    const workplace = this.open.get(loopId) ?? new Workplace(this.services, site, loopId);
    this.open.set(loopId, workplace);
    return workplace;
  }

  /** For a command, which may be about a loop that has ended and so keeps no workplace. */
  async visit<Result>(loopId: string, work: (workplace: Workplace) => Promise<Result>): Promise<Result> {
    const wasOpen = this.open.has(loopId);
    try {
      return await work(await this.of(loopId));
    } finally {
      if (!wasOpen && this.services.store.loops.get(loopId).endedAt !== null) this.forget(loopId);
    }
  }

  peek(loopId: string): Workplace | undefined {
    return this.open.get(loopId);
  }

  forget(loopId: string): void {
    this.open.delete(loopId);
  }
}
