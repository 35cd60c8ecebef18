import { isAbsolute } from 'node:path';
import type { FileChange, TaskSpec } from '@ralphd/contracts';
import { isNotesFile, strategies } from '@ralphd/core';
import { readTaskList, type TaskList } from '@ralphd/task-lists';
import type { Revision } from '@ralphd/workspace';
import { ralphEnvFile } from '../settings/ralph-env.ts';
import type { SavedWork, TaskRow } from '../store/index.ts';
import type { LoopLane } from '../workplace/loop-lane.ts';
import { steeringFile } from '../workplace/steering-file.ts';
import { isStopFile } from '../workplace/stop-file.ts';
import type { Workplace } from '../workplace/workplace.ts';
import { projectPromptFile } from './briefing.ts';
import { keepWork } from './saved-work.ts';
import { agentScreenshotsFolder } from './screenshots.ts';

const mostNewTasks = 20;

export interface TakenWork {
  /** The lane's files, less what never lands. */
  tree: string;
  work: SavedWork | null;
  /** This iteration changed more than notes, and didn't just go back to an earlier tree. */
  progressed: boolean;
  /** It ticked its own task, which is a claim. */
  ticked: boolean;
  newTasks: TaskSpec[];
}

/** Snapshots a lane after an agent, and keeps the result under the iteration's ref. Null if the lane has gone. */
export async function takeWork(
  workplace: Workplace,
  lane: LoopLane,
  task: TaskRow,
  start: { number: number; base: Revision; tree: string },
): Promise<TakenWork | null> {
  const { site, controls, recentTrees } = workplace;
  const snapshot = await lane.snapshot();
  if (snapshot === null) return null;
  const changes = await site.changes(start.tree, snapshot);
  const { taskFile, strategy } = workplace.loop;
  const ownsList = strategies[strategy].reads === 'task-list' && task.kind !== 'plan';
  const listFiles = new Set(ownsList ? [taskFile, ...(controls.list?.files.map(({ path }) => path) ?? [])] : []);
  const edits = changes.some(({ path }) => listFiles.has(path))
    ? await readListEdits(workplace, task, start.tree, snapshot)
    : null;
  for (const { path } of edits?.files ?? []) listFiles.add(path);

  const neverLands = await controlPaths(workplace, changes, start.base);
  const dropped = new Set(
    changes.filter(({ path }) => listFiles.has(path) || neverLands(path)).map(({ path }) => path),
  );
  const tree = await site.takePaths(snapshot, start.tree, [...dropped]);
  const work = await keepWork(workplace, `iterations/${start.number}`, start.base, tree, {
    conflicts: task.work?.conflicts ?? [],
  });

  const newTasks = edits?.newTasks ?? [];
  const isNew = changes.some(({ path }) => !dropped.has(path) && !isNotesFile(path)) && !recentTrees.includes(tree);
  recentTrees.splice(0, recentTrees.push(tree) - 20);
  return { tree, work, progressed: isNew || newTasks.length > 0, ticked: edits?.ticked ?? false, newTasks };
}

/** The user's control files are read from the checkout, so an agent's edits to them are dropped. */
async function controlPaths(
  { site, loop }: Workplace,
  changes: FileChange[],
  base: Revision,
): Promise<(path: string) => boolean> {
  const isScreenshot = (path: string): boolean => path.startsWith(`${agentScreenshotsFolder}/`);
  // ralphd keeps the screenshots. They land only in a project that already commits them.
  const commitsScreenshots =
    changes.some(({ path }) => isScreenshot(path)) &&
    (await site.repository.listFiles(base.tree, site.gitPath(agentScreenshotsFolder) ?? '')).length > 0;
  const controls = [loop.promptFile, projectPromptFile, steeringFile, ralphEnvFile];
  return (path) => controls.includes(path) || isStopFile(path) || (isScreenshot(path) && !commitsScreenshots);
}

/** A list that the agent broke or deleted tells nothing, and harms nothing. */
async function readListEdits({ site, loop, services }: Workplace, task: TaskRow, before: string, after: string) {
  const { taskFile } = loop;
  if (taskFile === null || isAbsolute(taskFile)) return null;
  const listAt = (tree: string): Promise<TaskList | null> =>
    readTaskList(taskFile, site.readerOf(tree)).catch(() => null);
  const [old, list] = await Promise.all([listAt(before), listAt(after)]);
  if (!old || !list) return null;
  const known = new Set(old.tasks.map(({ id }) => id));
  const unknown = list.tasks.filter(
    ({ id, status }) => !known.has(id) && status === 'open' && !services.store.tasks.find(loop.id, id),
  );
  return {
    files: list.files,
    ticked: list.tasks.some(({ id, status }) => id === task.id && status === 'done'),
    // Who does a task, and so who pays, is the user's to say.
    newTasks: unknown.slice(0, mostNewTasks).map((spec): TaskSpec => ({ ...spec, choice: {} })),
  };
}
