import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { Diff, Iteration, IterationDetail, Screenshot } from '@ralphd/contracts';
import type { TreePair } from '@ralphd/core';
import { pick } from 'es-toolkit';
import type { Services } from '../services.ts';
import type { NamedIteration, ScreenshotRow } from '../store/index.ts';
import { readableLogPath } from '../transcripts/archivist.ts';
import { readEnd } from '../transcripts/log-file.ts';

const largestDiff = 2 << 20;

export function iterationView(row: NamedIteration): Iteration {
  return {
    ...pick(row, [
      'id',
      'loopId',
      'loopName',
      'number',
      'lane',
      'role',
      'title',
      'agent',
      'model',
      'result',
      'summary',
    ]),
    ...pick(row, ['commit', 'verification', 'costUsd', 'costEstimated', 'tokens', 'startedAt', 'endedAt']),
    taskId: row.taskShown ? row.taskId : null,
  };
}

export async function iterationDetail({ store, folders }: Services, id: number): Promise<IterationDetail> {
  const row = store.iterations.get(id);
  const files = folders.iteration(row);
  const logFile = readableLogPath(folders, row);
  return {
    ...iterationView({ ...row, loopName: store.loops.get(row.loopId).name }),
    ...pick(row, ['checks', 'todos', 'timeByActivity', 'verdict']),
    prompt: existsSync(files.prompt) ? await readFile(files.prompt, 'utf8') : '',
    stderr: await readEnd(files.stderr, 32 << 10),
    screenshots: store.screenshots.ofIteration(id).map(screenshotView),
    logFile: existsSync(logFile) ? logFile : null,
  };
}

export function screenshotView(row: ScreenshotRow): Screenshot {
  return pick(row, ['id', 'iterationId', 'taskId', 'title', 'label', 'source', 'beforeId', 'createdAt']);
}

export async function diffView({ sites }: Services, projectId: string, trees: TreePair | null): Promise<Diff> {
  if (trees === null) return { files: [], patch: '', truncated: false };
  return (await sites.of(projectId)).repository.diff(trees.from, trees.to, largestDiff);
}
