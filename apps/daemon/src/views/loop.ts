import { hasEnded, type Loop, type LoopDetail, type Note } from '@ralphd/contracts';
import { firstLine } from '@ralphd/core';
import { mean, pick } from 'es-toolkit';
import { limitsFor } from '../engine/loop-view.ts';
import type { Services } from '../services.ts';
import type { IterationRow, LoopRow, NoteRow, Store } from '../store/index.ts';
import { taskView } from './task.ts';

/** The average is of the latest ones, which say most about the next. */
const averagedIterations = 30;

const shownAsStored = [
  'id',
  'name',
  'branch',
  'strategy',
  'goal',
  'demo',
  'state',
  'reason',
  'resumesAt',
  'exitCode',
  'agent',
  'landings',
  'verification',
  'unmerged',
  'costUsd',
  'costEstimated',
  'tokens',
  'createdAt',
  'endedAt',
] as const;

export function loopView({ store, board }: Services, loop: LoopRow): Loop {
  const { id, state } = loop;
  return {
    ...pick(loop, shownAsStored),
    project: store.projects.get(loop.projectId),
    sandbox: loop.settings.sandbox,
    limits: limitsFor(loop),
    tasks: store.tasks.counts(id),
    iterations: loop.spentIterations,
    openJudgments: store.judgments.open(id).length,
    lanes: hasEnded(state) ? [] : board.of(id),
  };
}

export function loopDetail(services: Services, loopId: string): LoopDetail {
  const { store } = services;
  const loop = store.loops.get(loopId);
  const view = loopView(services, loop);
  const recent = store.iterations.list({ loopId: loop.id, limit: averagedIterations });
  return {
    ...view,
    ...paceOf(view, recent),
    checks: loop.checks.flatMap(({ last }) => last ?? []),
    todos:
      (loop.strategy === 'prompt' ? recent : recent.slice(0, loop.settings.parallel)).find(
        ({ todos }) => todos.length > 0,
      )?.todos ?? [],
    notes: store.notes.list(loop.id).map(noteView),
    warnings: Object.values(loop.warnings),
    unfinished: unfinishedOf(store, loop),
    timeByActivity: loop.timeByActivity,
    taskFile: loop.taskFile,
    hasPlan:
      store.tasks.withOrigin(loop.id, 'ralphd').some(({ kind }) => kind === 'plan') &&
      store.loops.plan(loop.id) !== null,
    pullRequest: loop.pullRequest,
  };
}

export function noteView({ note, number }: { note: NoteRow; number: number | null }): Note {
  const { id, text, source, createdAt, deliveredTo } = note;
  return {
    id,
    text,
    source,
    createdAt,
    deliveredTo: deliveredTo === null || number === null ? null : { id: deliveredTo, number },
  };
}

function paceOf(
  loop: Loop,
  recent: IterationRow[],
): Pick<LoopDetail, 'averageIterationMs' | 'lastChangeMs' | 'remainingMs'> {
  const lengths = recent.flatMap(({ startedAt, endedAt, result }) =>
    endedAt === null || result === 'held' ? [] : [endedAt - startedAt],
  );
  const [last, before] = lengths;
  if (last === undefined) return { averageIterationMs: null, lastChangeMs: null, remainingMs: null };
  const averageIterationMs = Math.round(mean(lengths));
  const left = loop.tasks.open + loop.tasks.blocked + loop.tasks.running + loop.tasks.waiting;
  const iterationsPerTask = lengths.length / Math.max(recent.filter(({ result }) => result === 'landed').length, 1);
  const estimate = (left * iterationsPerTask * averageIterationMs) / Math.min(loop.limits.parallel, left);
  return {
    averageIterationMs,
    lastChangeMs: before === undefined ? null : last - before,
    remainingMs: left === 0 || hasEnded(loop.state) ? null : Math.round(estimate),
  };
}

function unfinishedOf(store: Store, { id: loopId }: LoopRow): LoopDetail['unfinished'] {
  const listed = store.tasks.unfinished(loopId, 50).map((task) => {
    const { id, title, status, reason } = taskView(task);
    const needs = task.dependsOn.filter((need) => store.tasks.find(loopId, need)?.status !== 'done');
    return { id, title, status, reason: status === 'blocked' ? `It needs ${needs.join(', ')}.` : reason };
  });
  // A prompt loop's last iterations may have left work that never landed, and a planner may have failed.
  const own = store.tasks
    .withOrigin(loopId, 'ralphd')
    .filter(({ kind, work, status }) =>
      kind === 'plan' ? status === 'failed' : kind === 'outcome' && work !== null && status !== 'running',
    )
    .map((task) => {
      const feedback = firstLine((task.memory.feedback ?? '').replace(/\s+/g, ' '), 400);
      const reason = task.kind === 'plan' ? feedback : task.reason || feedback;
      return { id: task.kind, title: task.title, status: taskView(task).status, reason };
    });
  return [...listed, ...own];
}
