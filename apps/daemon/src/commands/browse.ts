import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { UserError } from '@ralphd/contracts';
import { folderBytes } from '@ralphd/workspace';
import { holdViews } from '../views/inbox.ts';
import { loopDetail, loopView } from '../views/loop.ts';
import type { Handlers } from './handlers.ts';

const mostFolders = 2000;

export const browseCommands = {
  getStatus(daemon, { projectId }) {
    const { store } = daemon;
    const live = store.loops.list({ projectId, live: true, limit: 1000 });
    const ended = store.loops.list({ projectId, limit: 20 }).filter(({ endedAt }) => endedAt !== null);
    return {
      daemon: daemon.about(),
      loops: [...live, ...ended].sort((a, b) => b.createdAt - a.createdAt).map((loop) => loopView(daemon, loop)),
      holds: holdViews(store),
      openJudgments: store.judgments.list({ projectId }).length,
      pendingProposals: store.proposals.list({ projectId, status: 'pending' }).length,
      parkedTopics: store.topics.unused(projectId).length,
      seq: store.events.lastSeq(),
    };
  },

  shutDown(daemon) {
    setImmediate(daemon.shutDown);
    return { message: 'The daemon is stopping.' };
  },

  listLoops: (daemon, filter) => daemon.store.loops.list(filter).map((loop) => loopView(daemon, loop)),
  getLoop: (daemon, { loopId }) => loopDetail(daemon, loopId),

  async getDiskUse({ store, folders }, { loopId }) {
    const { id } = store.loops.get(loopId);
    const parts = ['lanes', 'iterations', 'checks', 'screenshots'] as const;
    const [lanes = 0, ...logs] = await Promise.all(parts.map((part) => folderBytes(folders.loop(id, part))));
    return { lanes, logs: logs.reduce((sum, bytes) => sum + bytes, 0) };
  },

  async listFolders(_, { path: asked }) {
    const path = resolve(homedir(), asked?.replace(/^~\/?/, '') ?? '');
    const entries = await readdir(path, { withFileTypes: true }).catch(() => {
      throw new UserError(`${path} is not a folder that can be read.`, 'Check the path.', 'not-found');
    });
    const names = entries
      .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.') && entry.name !== 'node_modules')
      .map(({ name }) => name);
    const folders = names
      .sort((a, b) => a.localeCompare(b))
      .slice(0, mostFolders)
      .map((name) => ({ name, path: join(path, name), isRepository: existsSync(join(path, name, '.git')) }));
    return { path, parent: dirname(path) === path ? null : dirname(path), folders };
  },
} satisfies Partial<Handlers>;
