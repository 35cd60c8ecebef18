import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentChoice } from '@ralphd/contracts';
import type { Intent } from '@ralphd/core';
import { readTaskList } from '@ralphd/task-lists';
import { choiceAsFile, choiceIn, ralphEnvFile } from '../../settings/ralph-env.ts';
import type { OwnChoice } from '../../store/index.ts';
import { describeStop, findStopFiles } from '../../workplace/stop-file.ts';
import type { StepContext } from '../context.ts';

// Besides its words, an agent can speak through files in its lane: `stop.md`, `.ralph/.env` and its own task list.

function hasRalphEnv({ workplace }: StepContext): boolean {
  return existsSync(join(workplace.site.project.path, ralphEnvFile));
}

function currentChoice({ workplace }: StepContext): AgentChoice {
  const { settings, ownChoice } = workplace.loop;
  return { tier: ownChoice?.choice.tier ?? settings.tier, thinking: ownChoice?.choice.thinking ?? settings.thinking };
}

export async function offerOwnChoice(context: StepContext): Promise<void> {
  const { workplace, lane } = context;
  const path = workplace.site.gitPath(ralphEnvFile);
  if (path !== null && hasRalphEnv(context))
    await lane.files.placeFile(path, Buffer.from(choiceAsFile(currentChoice(context))));
}

/** Undefined if the agent asked for nothing new. */
export async function readOwnChoice(context: StepContext): Promise<OwnChoice | undefined> {
  const { workplace, lane } = context;
  const text = hasRalphEnv(context) ? await lane.readFile(ralphEnvFile, 64 << 10) : null;
  if (!text) return undefined;
  const given = currentChoice(context);
  const { tier = given.tier, thinking = given.thinking } = choiceIn(text.toString());
  if (tier === given.tier && thinking === given.thinking) return undefined;
  const { settings } = workplace.loop;
  return { choice: { tier, thinking }, over: { tier: settings.tier, thinking: settings.thinking } };
}

/** In a prompt loop whose prompt has the agent keep a list. */
export async function countOpenListTasks({ workplace, task }: StepContext, tree: string): Promise<number> {
  const { list } = workplace.controls;
  if (task.kind !== 'outcome' || list === null) return 0;
  const { tasks } = await readTaskList(list.path, workplace.site.readerOf(tree)).catch(() => list);
  return tasks.filter(({ status, optional }) => status === 'open' && !optional).length;
}

/** Each with the time at which it was last written. */
export function stopFilesIn({ lane }: StepContext): Map<string, number> {
  return new Map(findStopFiles(lane.cwd).map((path) => [path, lstatSync(join(lane.cwd, path)).mtimeMs]));
}

/** Only one that this iteration wrote counts: not one that the branch carries, nor an ignored one left earlier. */
export async function readStopFile(
  context: StepContext,
  before: Map<string, number>,
  openListTasks: number,
): Promise<Intent | undefined> {
  for (const [path, writtenAt] of stopFilesIn(context)) {
    const text = before.get(path) === writtenAt ? null : await context.lane.readFile(path, 1 << 20);
    if (text) return { kind: 'agent-stop', reason: describeStop("The agent's", path, text.toString()), openListTasks };
  }
  return undefined;
}
