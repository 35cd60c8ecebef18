import { homedir } from 'node:os';
import { posix, resolve } from 'node:path';
import type { AgentContext } from '@ralphd/agents';
import {
  type Access,
  type AgentName,
  combineAccess,
  type Environment,
  type McpServerConfig,
  type Settings,
} from '@ralphd/contracts';
import {
  discoverNeeds,
  discoverRegistries,
  grantedAccess,
  mcpFiles,
  type ProjectNeeds,
  parseMcpServers,
  variableValues,
} from '@ralphd/preflight';
import type { Policy } from '@ralphd/sandbox';
import { once } from 'es-toolkit';
import type { Services } from '../services.ts';
import type { Site } from './site.ts';

/** What a project's processes may reach from the sandbox, in one environment. Preflight and the lanes share it. */
export class Reach {
  readonly needs: () => Promise<ProjectNeeds> = once(() => discoverNeeds(this.site.project.path, this.env));
  readonly remoteHost: () => Promise<string | null> = once(
    async () => (await this.site.repository.remote())?.host ?? null,
  );
  private readonly registries = once(() => discoverRegistries(this.site.project.path, this.env));

  constructor(
    private readonly services: Pick<Services, 'store' | 'folders'>,
    private readonly site: Site,
    /** The user's whole environment. It is never stored. */
    readonly env: Environment,
  ) {}

  agentContext(agent: AgentName, settings: Settings, cwd?: string): AgentContext {
    const { folders } = this.services;
    const usesSdk = settings.adapter === 'sdk' && (agent === 'claude' || agent === 'codex');
    const sdk = { runner: folders.bundle('sdk-runner'), searchFrom: [folders.home, folders.installed()] };
    return {
      env: this.env,
      settings: settings.agents[agent] ?? {},
      agentCommand: settings.agentCommand,
      cwd,
      ...((settings.sandbox === 'native' || settings.sandbox === 'docker') && {
        confinedProject: this.site.project.id,
      }),
      ...(usesSdk && { sdk }),
    };
  }

  /** A read-only session gets no MCP server, since a server's tools may write. */
  async sessionContext(agent: AgentName, settings: Settings, cwd: string, writes: boolean): Promise<AgentContext> {
    return { ...this.agentContext(agent, settings, cwd), mcpServers: writes ? await this.mcpServers(settings) : [] };
  }

  /** For set-up, checks and agents alike; `release` adds the deploy credentials. */
  async access(settings: Settings, purpose: 'work' | 'release'): Promise<Access> {
    const { project, repository } = this.site;
    const approved = this.services.store.projects.approved(project.id);
    const needs = await this.needs();
    const granted = grantedAccess(needs, approved, this.env);
    const values = (names: string[]): Environment =>
      names.length > 0 ? variableValues(project.path, this.env, names) : {};
    const allowedHosts = [...approved].flatMap((key) => (key.startsWith('host:') ? [key.slice('host:'.length)] : []));
    const paths = (named: string[]): string[] =>
      named.map((path) => resolve(project.path, path.replace(/^~(?=\/|$)/, this.env.HOME ?? homedir())));
    const { access, release, sandbox } = settings;
    const remoteHost = await this.remoteHost();
    return combineAccess(
      // With no sandbox the package managers read their own settings.
      sandbox === 'none' ? {} : await this.registries(),
      granted.agent,
      { hosts: [...allowedHosts, ...(remoteHost ? [remoteHost] : [])], readable: repository.checkout.objectFolders },
      { hosts: access.hosts, env: values(access.env), readable: paths(access.read), writable: paths(access.write) },
      ...(purpose === 'release' ? [granted.release, { hosts: release.hosts, env: values(release.env) }] : []),
    );
  }

  /** Only from what a lane has anyway: an uncommitted file may hold secrets. */
  private async mcpServers({ copyFiles }: Settings): Promise<McpServerConfig[]> {
    if ((await this.needs()).mcpServers.length === 0) return [];
    const committed = this.site.readerOf((await this.site.repository.head()).tree);
    const read = (file: string): Promise<string | null> =>
      copyFiles.map(posix.normalize).includes(file) ? this.site.checkoutFiles().read(file) : committed(file);
    return parseMcpServers(await Promise.all(mcpFiles.map(read))).servers;
  }

  policy(settings: Settings, agent: AgentName, access: Access): Policy {
    const { root, gitFolders } = this.site.repository.checkout;
    const otherProjects = this.services.store.projects.list().map(({ path }) => path);
    const { memoryMax, image } = settings;
    const hidden = [
      ...new Set([
        this.services.folders.home,
        root,
        ...gitFolders,
        ...(settings.sandbox === 'none' ? [] : otherProjects),
      ]),
    ];
    return { access, hidden, openNetwork: settings.access.openNetwork, memoryMax, image, agent };
  }
}
