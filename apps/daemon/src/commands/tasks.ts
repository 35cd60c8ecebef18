import { hasEnded, type Task, UserError } from '@ralphd/contracts';
import { emptyTaskList, findTaskList, readTaskList, type TaskList, type TextFile } from '@ralphd/task-lists';
import { loadSettings } from '../settings/load.ts';
import type { LoopRow, Store } from '../store/index.ts';
import { fileTaskViews, taskView } from '../views/task.ts';
import { withTasks } from '../workplace/list-versions.ts';
import type { Site } from '../workplace/site.ts';
import { namedPath } from './draft.ts';
import type { Daemon, Handlers } from './handlers.ts';
import { goOn } from './loop-control.ts';
import { reopenTask } from './reopen-task.ts';
import { writeToCheckout } from './write-checkout.ts';

export const taskCommands = {
  listTasks: ({ store }, { loopId }) => store.tasks.list(store.loops.get(loopId).id).map(taskView),

  getTask({ store }, { loopId, taskId }) {
    const task = store.tasks.get(store.loops.get(loopId).id, taskId);
    return { ...taskView(task), spec: task.spec, commit: task.commit };
  },

  async retryTask(daemon, { loopId, taskId, env }) {
    const { store, engine } = daemon;
    const { id, state } = store.loops.get(loopId);
    const reopen = (): void => {
      reopenTask(store, store.tasks.get(id, taskId));
      store.loops.update(id, { idleIterations: 0 });
      store.events.add(id, { topic: 'task', level: 'info', text: `${taskId} has fresh attempts.` });
    };
    const { status } = store.tasks.get(id, taskId);
    if (status !== 'failed' && status !== 'skipped')
      throw new UserError(`${taskId} is ${status}.`, 'Only a failed or skipped task can be retried.', 'conflict');
    if (hasEnded(state)) await goOn(daemon, id, env, reopen);
    else engine.apply(id, reopen);
    return taskView(store.tasks.get(id, taskId));
  },

  async skipTask({ store, engine }, { loopId, taskId }) {
    const { id } = store.loops.get(loopId);
    const { status, shown } = store.tasks.get(id, taskId);
    if (status === 'done' || !shown)
      throw new UserError(
        `${taskId} ${shown ? 'is done already' : "is ralphd's own"}.`,
        'Run `ralphd task list` to see what is left.',
        'conflict',
      );
    const skip = (): void => {
      if (store.tasks.get(id, taskId).commit !== null) return;
      store.judgments.withdraw(id, taskId);
      store.tasks.update(id, taskId, { status: 'skipped', reason: 'You skipped it.', outcome: null });
      store.tasks.recount(id, taskId);
      store.events.add(id, { topic: 'task', level: 'info', text: `${taskId} is skipped.` });
    };
    await engine.suspend(
      id,
      async () => store.transaction(skip),
      (start) => start.taskId === taskId,
    );
    return taskView(store.tasks.get(id, taskId));
  },

  async listFileTasks(daemon, { projectId, file }) {
    return fileTaskViews((await openList(daemon, projectId, file, false)).list.tasks);
  },

  async addTask(daemon, { projectId, file, task }) {
    const { site, list } = await openList(daemon, projectId, file, true);
    // Tasks that agents added are not in the checkout yet, and their ids are taken.
    const added = loopsOn(daemon.store, site, list).flatMap(({ id }) => daemon.store.tasks.withOrigin(id, 'agent'));
    const whole = await withTasks(
      list,
      site.checkoutFiles().read,
      added.map(({ spec }) => spec),
    );
    const { id, files } = list.add({ ...task, id: whole.list === list ? undefined : whole.list.add(task).id });
    return saveList(daemon, site, list, files, id);
  },

  async editTask(daemon, { projectId, file, taskId, edit }) {
    const { site, list } = await openList(daemon, projectId, file, false);
    return saveList(daemon, site, list, list.edit(taskId, edit), taskId);
  },
} satisfies Partial<Handlers>;

/** The file that was named, else the one that a live loop works from, else the project's usual one. */
async function openList(
  { store, sites, folders }: Daemon,
  projectId: string,
  file: string | undefined,
  mayCreate: boolean,
): Promise<{ site: Site; list: TaskList }> {
  const site = await sites.of(projectId);
  const inUse =
    store.loops.live().find((loop) => loop.projectId === projectId && loop.taskFile !== null)?.taskFile ?? undefined;
  const named = namedPath(site.project.path, file ?? inUse);
  const files = site.checkoutFiles(named);
  const wanted = named ?? loadSettings(folders.home, files, {}, store.projects.approved(projectId)).settings.tasks;
  const path = wanted === undefined ? await findTaskList(files.read) : site.nameOf(wanted);
  if (path !== null) return { site, list: await readTaskList(path, files.read) };
  if (!mayCreate)
    throw new UserError(
      `No task list was found in ${site.project.path}.`,
      'Name one with --tasks FILE, or add a task with `ralphd task add`.',
      'not-found',
    );
  const read: typeof files.read = async (asked) =>
    files.exact(asked) ?? (asked === emptyTaskList.path ? emptyTaskList.content : null);
  return { site, list: await readTaskList(emptyTaskList.path, read) };
}

function loopsOn(store: Store, site: Site, list: TaskList): LoopRow[] {
  return store.loops
    .live()
    .filter(({ projectId, taskFile }) => projectId === site.project.id && taskFile === list.path);
}

/** The user's file is the list's one home, so an edit goes there, and loops take it up from there. */
async function saveList(
  { store, engine, workplaces }: Daemon,
  site: Site,
  list: TaskList,
  files: TextFile[],
  taskId: string,
): Promise<Task> {
  writeToCheckout(site, files);
  store.events.add(null, { topic: 'task', level: 'quiet', text: `${list.path} was edited.` });
  for (const { id } of loopsOn(store, site, list)) {
    await (await workplaces.of(id)).controls.refresh(true);
    engine.apply(id);
  }
  const { tasks } = await readTaskList(list.path, site.checkoutFiles(list.path).read);
  const task = fileTaskViews(tasks).find(({ id }) => id === taskId);
  if (!task) throw new Error(`${taskId} was written to ${list.path}, but does not read back.`);
  return task;
}
