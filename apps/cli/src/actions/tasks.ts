import { resolve } from 'node:path';
import type { Client } from '@ralphd/client';
import { hasEnded, type Task, type TaskEdit, UserError } from '@ralphd/contracts';
import type { Daemon } from '../daemon/daemon.ts';
import { taskLines } from '../terminal/decisions.ts';
import { facts, table } from '../terminal/layout.ts';
import { type JsonFlag, report } from '../terminal/output.ts';
import { badge, taskCount } from '../terminal/wording.ts';
import { inLoop, inProject, type LoopInput, newestLoop } from './scope.ts';

interface TaskInput extends LoopInput {
  id: string;
}

interface FieldFlags extends JsonFlag, Omit<TaskEdit, 'steps' | 'criteria'> {
  step?: string[];
  criterion?: string[];
  tasks?: string;
}

export async function listTasks(daemon: Daemon, input: LoopInput & { tasks?: string | true }): Promise<void> {
  report(input, await findTasks(daemon, input), (tasks) => {
    const rows = tasks.map(({ id, status, verification, title, reason }) => [
      id,
      badge(status) + (verification ? `, ${verification}` : ''),
      reason ? `${title}: ${reason}` : title,
    ]);
    return table(['ID', 'STATUS', 'TITLE'], rows, 'There are no tasks.');
  });
}

async function findTasks(daemon: Daemon, input: LoopInput & { tasks?: string | true }): Promise<Task[]> {
  if (input.loop) {
    const { client, loopId } = await inLoop(daemon, input);
    return client.listTasks({ loopId });
  }
  const { client, projectId } = await inProject(daemon);
  const loop = input.tasks ? undefined : await newestLoop(client, projectId);
  // Once a complete loop is merged, the file has all its ticks, and the tasks added since.
  const superseded = loop?.state === 'complete' && !loop.unmerged;
  if (loop && taskCount(loop) > 0 && !superseded) return client.listTasks({ loopId: loop.id });
  return client.listFileTasks({ projectId, file: typeof input.tasks === 'string' ? resolve(input.tasks) : undefined });
}

export async function showTask(daemon: Daemon, input: TaskInput): Promise<void> {
  const { client, loopId } = await inLoop(daemon, input);
  report(
    input,
    await client.getTask({ loopId, taskId: input.id }),
    ({ spec, status, reason, attempts, commit, verification }) => [
      ...taskLines(spec),
      '',
      ...facts({
        Status: badge(status),
        Reason: reason,
        Attempts: String(attempts),
        Commit: commit,
        Verification: verification,
      }),
    ],
  );
}

export async function addTask(daemon: Daemon, input: FieldFlags & { title: string }): Promise<void> {
  const { client, projectId } = await inProject(daemon);
  const file = await fileToEdit(client, projectId, input);
  const added = await client.addTask({ projectId, file, task: { ...editOf(input), title: input.title } });
  report(input, added, ({ id, title }) => `Added ${id}: ${title}`);
}

export async function editTask(daemon: Daemon, input: FieldFlags & TaskInput): Promise<void> {
  const edit = editOf(input);
  if (Object.values(edit).every((value) => value === undefined)) {
    throw new UserError('There is nothing to change.', 'Give a flag, such as --title "TEXT".');
  }
  const { client, projectId } = await inProject(daemon);
  const file = await fileToEdit(client, projectId, input);
  report(
    input,
    await client.editTask({ projectId, file, taskId: input.id, edit }),
    ({ id, title }) => `Changed ${id}: ${title}`,
  );
}

function editOf({ title, description, priority, dependsOn, check, step, criterion }: FieldFlags): TaskEdit {
  return { title, description, priority, dependsOn, check, steps: step, criteria: criterion };
}

/** Undefined leaves it to the daemon to find one. */
async function fileToEdit(client: Client, projectId: string, { tasks }: FieldFlags): Promise<string | undefined> {
  if (tasks) return resolve(tasks);
  const loop = await newestLoop(client, projectId);
  if (!loop || hasEnded(loop.state)) return undefined;
  const { taskFile } = await client.getLoop({ loopId: loop.id });
  return taskFile ? resolve(loop.project.path, taskFile) : undefined;
}

export async function retryTask(daemon: Daemon, input: TaskInput): Promise<void> {
  const { client, loopId } = await inLoop(daemon, input);
  const task = await client.retryTask({ loopId, taskId: input.id, env: daemon.env });
  report(input, task, ({ id }) => `${id} has fresh attempts. Follow it with \`ralphd loop attach ${loopId}\`.`);
}

export async function skipTask(daemon: Daemon, input: TaskInput): Promise<void> {
  const { client, loopId } = await inLoop(daemon, input);
  report(input, await client.skipTask({ loopId, taskId: input.id }), ({ id, title }) => `Skipped ${id}: ${title}`);
}
