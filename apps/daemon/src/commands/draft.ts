import { realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { type AgentStatus, adapters } from '@ralphd/agents';
import {
  AgentName,
  type Grant,
  type LoopRequest,
  type Settings,
  type SettingsLayer,
  type StrategyName,
  UserError,
} from '@ralphd/contracts';
import type { ProjectCommands } from '@ralphd/preflight';
import { findTaskList, readTaskList, type TaskList } from '@ralphd/task-lists';
import type { Revision } from '@ralphd/workspace';
import { attempt, memoize } from 'es-toolkit';
import type { CheckoutFiles } from '../settings/checkout-files.ts';
import { checkLayer } from '../settings/layer.ts';
import { loadSettings } from '../settings/load.ts';
import { loginEnvironment } from '../workplace/login-environment.ts';
import { Reach } from '../workplace/reach.ts';
import type { Site } from '../workplace/site.ts';
import { commandsAt } from '../workplace/workplace.ts';
import type { Daemon } from './handlers.ts';

const promptFiles = ['PROMPT.md', 'prompt.md', 'Prompt.md', '.agent/PROMPT.md', '.ralph/PROMPT.md'];

/** What a request comes to, before anything is started. */
export interface Draft {
  request: LoopRequest;
  site: Site;
  reach: Reach;
  files: CheckoutFiles;
  flags: SettingsLayer;
  settings: Settings;
  pending: Grant[];
  head: Revision;
  commands: ProjectCommands;
  agent: AgentName;
  inspect(agent: AgentName): Promise<AgentStatus>;
}

export interface Subject {
  strategy: StrategyName | null;
  list: TaskList | null;
  promptFile: string | null;
}

/** A path that the user typed, made absolute. Its folder is made real, as the project's is. */
export function namedPath(from: string, path: string | undefined): string | undefined {
  if (path === undefined) return undefined;
  const absolute = resolve(from, path);
  return join(attempt(() => realpathSync(dirname(absolute)))[1] ?? dirname(absolute), basename(absolute));
}

export async function draftOf(daemon: Daemon, request: LoopRequest): Promise<Draft> {
  const outline = await outlineOf(daemon, request);
  return { ...outline, agent: await chooseAgent(outline.settings, outline.inspect) };
}

/** All but the choice of agent, which may have to wait for several CLIs. */
export async function outlineOf(daemon: Daemon, request: LoopRequest): Promise<Omit<Draft, 'agent'>> {
  const [site, env] = await Promise.all([daemon.sites.at(request.path), request.env ?? loginEnvironment()]);
  const given = checkLayer(request.flags ?? {}, () => 'The flags');
  const flags = {
    ...given,
    tasks: namedPath(request.path, given.tasks),
    promptFile: namedPath(request.path, given.promptFile),
  };
  const files = site.checkoutFiles(flags.tasks, flags.promptFile);
  const { settings, pending } = loadSettings(
    daemon.folders.home,
    files,
    flags,
    daemon.store.projects.approved(site.project.id),
  );
  const reach = new Reach(daemon, site, env);
  const inspect = memoize((agent: AgentName) => adapters[agent].inspect(reach.agentContext(agent, settings)));
  const { commit, tree } = await site.repository.head();
  return {
    request,
    site,
    reach,
    files,
    flags,
    settings,
    pending,
    head: { commit, tree },
    commands: await commandsAt(site, settings, tree),
    inspect,
  };
}

/** The first that is installed and logged in; failing that, the one that is nearest to ready. */
export async function chooseAgent({ agent, agentCommand }: Settings, inspect: Draft['inspect']): Promise<AgentName> {
  if (agent !== undefined) return agent;
  if (agentCommand !== undefined) return 'command';
  const installed: AgentName[] = [];
  for (const name of AgentName.options.filter((option) => option !== 'command')) {
    const status = await inspect(name);
    if (status.installed && status.loggedIn) return name;
    if (status.installed) installed.push(name);
  }
  return installed[0] ?? 'claude';
}

/** What the loop would work from: what was named, else the task list, else the prompt file. */
export async function subjectOf({ request, site, files, flags, settings }: Draft): Promise<Subject> {
  const nothing = { list: null, promptFile: null };
  const ways = [request.outcome, request.requirements, flags.promptFile ?? flags.tasks].filter(
    (way) => way !== undefined,
  );
  if (ways.length > 1 || (request.outcome !== undefined && request.strategy === 'tasks')) {
    throw new UserError(
      'A loop works from one thing: an outcome, a prompt file, a task list or requirements.',
      'Give only one of them.',
    );
  }
  if (request.strategy === 'sprint') return { strategy: 'sprint', ...nothing };
  if (request.requirements !== undefined) return { strategy: 'tasks', ...nothing };
  if (request.outcome !== undefined) return { strategy: 'prompt', ...nothing };

  const namesPrompt =
    flags.promptFile !== undefined || (settings.promptFile !== undefined && settings.tasks === undefined);
  const wantsTasks = request.strategy === 'tasks' || flags.tasks !== undefined;
  if (wantsTasks || (request.strategy === undefined && !namesPrompt)) {
    const path = settings.tasks === undefined ? await findTaskList(files.read) : site.nameOf(settings.tasks);
    if (path !== null) return { strategy: 'tasks', list: await readTaskList(path, files.read), promptFile: null };
    if (wantsTasks)
      throw new UserError(
        `No task list was found in ${site.project.path}.`,
        'Name one with --tasks FILE, or make one with `ralphd plan "what you want"`.',
      );
  }
  const promptFile =
    settings.promptFile === undefined
      ? promptFiles.find((path) => files.text(path)?.trim())
      : site.nameOf(settings.promptFile);
  if (promptFile === undefined) return { strategy: null, ...nothing };
  if (!files.text(promptFile)?.trim())
    throw new UserError(
      `The prompt file ${promptFile} is missing or empty.`,
      'Write the outcome that you want in it, or name another file.',
    );
  return { strategy: 'prompt', list: null, promptFile };
}
