import type { AgentChoice } from '@ralphd/contracts';
import type { Intent } from '@ralphd/core';
import { readTaskList } from '@ralphd/task-lists';
import { choiceAsFile, choiceIn, ralphEnvFile } from '../settings/ralph-env.ts';
import type { OwnChoice } from '../store/index.ts';
import { describeStop, findStopFiles } from '../workplace/stop-file.ts';
import type { StepContext } from './context.ts';

// Besides its words, an agent can speak through files in its lane: `stop.md`, `.ralph/.env` and its own task list.

function currentChoice({ workplace }: StepContext): AgentChoice {
  const { settings, ownChoice } = workplace.loop;
  return { tier: ownChoice?.choice.tier ?? settings.tier, thinking: ownChoice?.choice.thinking ?? settings.thinking };
}

export async function offerOwnChoice(context: StepContext): Promise<void> {
  const { workplace, lane } = context;
  const path = workplace.site.gitPath(ralphEnvFile);
  if (path !== null && workplace.controls.files.text(ralphEnvFile) !== null)
    await lane.files.placeFile(path, Buffer.from(choiceAsFile(currentChoice(context))));
}

/** Undefined if the agent asked for nothing new. */
export async function readOwnChoice(context: StepContext): Promise<OwnChoice | undefined> {
  const { workplace, lane } = context;
  const text =
    workplace.controls.files.text(ralphEnvFile) === null ? null : await lane.readFile(ralphEnvFile, 64 << 10);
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

export function stopFilesIn({ lane }: StepContext): string[] {
  return findStopFiles(lane.cwd);
}

/** Only one that this iteration wrote counts: not one that the branch carries, nor an ignored one left earlier. */
export async function readStopFile(
  context: StepContext,
  before: string[],
  openListTasks: number,
): Promise<Intent | undefined> {
  for (const path of stopFilesIn(context).filter((found) => !before.includes(found))) {
    const text = await context.lane.readFile(path, 1 << 20);
    if (text) return { kind: 'agent-stop', reason: describeStop("The agent's", path, text.toString()), openListTasks };
  }
  return undefined;
}
