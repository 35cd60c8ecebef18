import { createReadStream, existsSync } from 'node:fs';
import { extname, join } from 'node:path';
import { Readable } from 'node:stream';
import { UserError } from '@ralphd/contracts';
import { milliseconds } from '@ralphd/core';
import { imageTypes } from '../steps/lanes/screenshots.ts';
import { exportLines } from '../views/export.ts';
import { diffView, iterationDetail, iterationView, screenshotView } from '../views/iteration.ts';
import { reportOf } from '../views/report.ts';
import { timelineOf } from '../views/timeline.ts';
import type { Download, Handlers } from './handlers.ts';

const plainText = 'text/plain; charset=utf-8';

function fileDownload(path: string, name: string, type: string): Download {
  if (!existsSync(path)) throw new UserError(`${name} is no longer there.`, 'It went with its loop.', 'not-found');
  return { name, type, body: createReadStream(path) };
}

export const historyCommands = {
  listEvents({ store }, { loopId, after, limit = 200 }) {
    const { id } = store.loops.get(loopId);
    return after === undefined ? store.events.latest(id, limit) : store.events.after(after, limit, id);
  },

  listIterations({ store }, { loopId, ...filter }) {
    return store.iterations.list({ ...filter, loopId: loopId && store.loops.get(loopId).id }).map(iterationView);
  },

  getIteration: (daemon, { iterationId }) => iterationDetail(daemon, iterationId),

  getIterationDiff(daemon, { iterationId }) {
    const { projectId, startTree, tree } = daemon.store.iterations.get(iterationId);
    return diffView(daemon, projectId, tree === null ? null : { from: startTree, to: tree });
  },

  readTranscript: ({ transcripts }, { iterationId, ...place }) => transcripts.page(iterationId, place),
  searchTranscript: ({ transcripts }, { iterationId, text }) => transcripts.search(iterationId, text),

  downloadTranscript({ store, transcripts }, { iterationId, raw, follow = false }) {
    const iteration = store.iterations.get(iterationId);
    const chunks = raw ? transcripts.raw(iteration, follow) : transcripts.readable(iteration, follow);
    return {
      name: `${iteration.loopId}-${iteration.number}${raw ? '.raw' : ''}.log`,
      type: plainText,
      body: Readable.from(chunks, { objectMode: false }),
    };
  },

  readCheckLog: ({ store, folders }, { loopId, logId }) =>
    fileDownload(folders.checkLog(store.loops.get(loopId).id, logId), `${logId}.log`, plainText),
  listScreenshots: ({ store }, { loopId }) => store.screenshots.ofLoop(store.loops.get(loopId).id).map(screenshotView),

  readScreenshot({ store, folders }, { screenshotId }) {
    const { loopId, file } = store.screenshots.get(screenshotId);
    return fileDownload(
      join(folders.loop(loopId, 'screenshots'), file),
      file,
      imageTypes[extname(file)] ?? 'application/octet-stream',
    );
  },

  getTimeline: ({ store }, { loopId }) => timelineOf(store, store.loops.get(loopId).id),
  getReport: (daemon, { projectId, since = '7d' }) => reportOf(daemon, projectId, Date.now() - milliseconds(since)),

  exportHistory(daemon, { projectId }) {
    const { id } = daemon.store.projects.get(projectId);
    return {
      name: 'ralphd-history.jsonl',
      type: 'application/jsonl',
      body: Readable.from(exportLines(daemon, id), { objectMode: false }),
    };
  },
} satisfies Partial<Handlers>;
