import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Environment, hasEnded, type SettingsLayer } from '@ralphd/contracts';
import { createRepository } from '@ralphd/workspace';
import { quote } from 'shell-quote';
import { globSync } from 'tinyglobby';
import { newId } from '../store/index.ts';
import { draftOf, subjectOf } from './draft.ts';
import type { Daemon, Handlers } from './handlers.ts';
import { createLoop } from './start-loop.ts';

export const demoCommands = {
  /** The agent and the project are both ralphd's own, so there is no account to check and nothing to keep in a box. */
  async startDemo(daemon) {
    const { folders } = daemon;
    const reused = await unusedProject(daemon);
    const path = reused ?? (await newProject(daemon));
    const agentCommand = quote([process.execPath, folders.installed('assets', 'demo', 'agent.mjs')]);
    const checks = [{ name: 'test', command: quote([process.execPath, '--test']) }];
    const flags: SettingsLayer = {
      agent: 'command',
      agentCommand,
      checks,
      sandbox: 'none',
      fallback: [],
      review: false,
      parallel: 1,
      // Otherwise it would go on from the last demo's branch, where all is done.
      ...(reused && { branch: `ralph/demo-${newId()}` }),
    };
    const draft = await draftOf(daemon, { path, flags, env: process.env as Environment });
    const goal = 'Demo: a scripted agent builds a tip calculator';
    return createLoop(daemon, draft, {
      ...(await subjectOf(draft)),
      strategy: 'tasks',
      goal,
      words: 'demo',
      tasks: [],
      demo: true,
    });
  },
} satisfies Partial<Handlers>;

/** The last demo's project, if that demo is over and was never merged. */
async function unusedProject({ store, sites }: Daemon): Promise<string | null> {
  const last = store.loops.list({ limit: 200 }).find(({ demo }) => demo);
  const site = last && hasEnded(last.state) ? await sites.of(last.projectId).catch(() => null) : null;
  return site && (await site.repository.head()).commit === last?.base.commit ? site.project.path : null;
}

async function newProject({ folders }: Daemon): Promise<string> {
  const sample = folders.installed('assets', 'demo', 'project');
  const path = join(folders.home, 'demos', newId(), 'tip-jar');
  const names = globSync('**', { cwd: sample, dot: true });
  await createRepository(
    path,
    Object.fromEntries(names.map((name) => [name, readFileSync(join(sample, name), 'utf8')])),
  );
  return path;
}
