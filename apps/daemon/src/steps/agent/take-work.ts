import type { FileChange, TaskSpec } from '@ralphd/contracts';
import { isNotesFile } from '@ralphd/core';
import { readPlan, type TextFile } from '@ralphd/task-lists';
import type { Revision } from '@ralphd/workspace';
import { ralphEnvFile } from '../../settings/ralph-env.ts';
import type { SavedWork, TaskRow } from '../../store/index.ts';
import type { LoopLane } from '../../workplace/loop-lane.ts';
import type { Site } from '../../workplace/site.ts';
import { steeringFile } from '../../workplace/steering-file.ts';
import { isStopFile } from '../../workplace/stop-file.ts';
import type { Workplace } from '../../workplace/workplace.ts';
import { keepWork } from '../lanes/saved-work.ts';
import { agentScreenshotsFolder } from '../lanes/screenshots.ts';
import { projectPromptFile } from './briefing.ts';
import { readListEdits } from './list-edits.ts';

const largestPlanFile = 32 << 20;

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
  const { site, recentTrees } = workplace;
  const files = await lane.snapshot();
  if (files === null) return null;
  const snapshot = task.kind === 'plan' ? await withIgnoredPlan(site, lane, files) : files;
  const changes = await site.changes(start.tree, snapshot);
  const edits = await readListEdits(workplace, task, { before: start.tree, after: snapshot, changes });
  const neverLands = await controlPaths(workplace, changes, start.base);
  const dropped = new Set([...edits.paths, ...changes.map(({ path }) => path).filter(neverLands)]);
  const tree = await site.takePaths(snapshot, start.tree, [...dropped]);
  const work = await keepWork(workplace, `iterations/${start.number}`, start.base, tree, {
    conflicts: task.work?.conflicts ?? [],
  });

  const { newTasks, ticked } = edits;
  const isNew = changes.some(({ path }) => !dropped.has(path) && !isNotesFile(path)) && !recentTrees.includes(tree);
  recentTrees.splice(0, recentTrees.push(tree) - 20);
  return { tree, work, progressed: isNew || newTasks.length > 0, ticked, newTasks };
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

/** Many projects ignore `.agent`, and a snapshot leaves out what is ignored. */
async function withIgnoredPlan(site: Site, lane: LoopLane, tree: string): Promise<string> {
  const ignored: TextFile[] = [];
  await readPlan(async (path) => {
    const kept = await site.readerOf(tree)(path);
    const content = kept ?? (await lane.readFile(path, largestPlanFile))?.toString() ?? null;
    if (kept === null && content !== null) ignored.push({ path, content });
    return content;
  });
  return site.editTree(tree, ignored);
}
