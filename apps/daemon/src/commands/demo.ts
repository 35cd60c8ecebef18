import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment, SettingsLayer } from '@ralphd/contracts';
import { createRepository } from '@ralphd/workspace';
import { quote } from 'shell-quote';
import { globSync } from 'tinyglobby';
import { newId } from '../store/index.ts';
import { draftOf, subjectOf } from './draft.ts';
import type { Handlers } from './handlers.ts';
import { createLoop } from './start-loop.ts';

export const demoCommands = {
  /** The agent and the project are both ralphd's own, so there is no account to check and nothing to keep in a box. */
  async startDemo(daemon) {
    const { folders } = daemon;
    const sample = folders.installed('assets', 'demo', 'project');
    const path = join(folders.home, 'demos', newId(), 'tip-jar');
    const names = globSync('**', { cwd: sample, dot: true });
    await createRepository(
      path,
      Object.fromEntries(names.map((name) => [name, readFileSync(join(sample, name), 'utf8')])),
    );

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
