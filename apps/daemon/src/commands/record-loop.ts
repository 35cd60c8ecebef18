import { type Plan, type StrategyName, type TaskSpec, UserError } from '@ralphd/contracts';
import { baselineTask, type TaskDraft } from '@ralphd/core';
import { emptyTaskList, readTaskList } from '@ralphd/task-lists';
import { mergeTargetRef } from '../steps/merge.ts';
import { newId } from '../store/index.ts';
import { importTasks } from '../workplace/import-tasks.ts';
import { steeringFile } from '../workplace/steering-file.ts';
import { type BranchChoice, chooseBranch, refuseRival } from './choose-branch.ts';
import type { Draft, Subject } from './draft.ts';
import type { Daemon } from './handlers.ts';

export interface NewLoop extends Subject {
  strategy: StrategyName;
  goal: string;
  /** What its branch is named after. */
  words: string;
  tasks: TaskDraft[];
  demo?: boolean;
}

/** Gives a loop its branch, and its rows in the store. */
export async function recordLoop({ store, workplaces }: Daemon, draft: Draft, loop: NewLoop): Promise<string> {
  const { site, settings, flags, agent, files, request } = draft;
  const { strategy, goal, list, promptFile, demo } = loop;
  const listPath = request.requirements === undefined ? (list?.path ?? null) : emptyTaskList.path;
  const choice = await chooseBranch(store, draft, {
    file: listPath ?? promptFile,
    words: loop.words,
    suggested: list?.branch ?? null,
  });
  const { branch, existing, earlier } = choice;
  const id = newId();
  refuseRival(store, { id, projectId: site.project.id, branch, taskFile: listPath, promptFile });
  if (existing && earlier && store.tasks.openFlags(earlier.id).length > 0) {
    throw new UserError(
      `Work on ${branch} removed or skipped tests, and nobody has judged that yet.`,
      `Run \`ralphd loop resume ${earlier.id}\`, and answer its judgment.`,
      'conflict',
    );
  }

  const head = existing ?? draft.head;
  const landed = await doneOnBranch(draft, existing, listPath);
  const plan = request.requirements === undefined ? null : await currentPlan(draft, landed);
  await openBranch(draft, choice, id);
  const unmerged = existing !== null && !(await site.repository.isAncestor(existing.commit, draft.head.commit));
  const steering = files.text(steeringFile) ?? '';
  const checks = settings.checks ? draft.commands.checks : (await site.discover(head.tree)).checks;

  store.transaction(() => {
    const row = store.loops.add({
      id,
      projectId: site.project.id,
      name: branch.replace(/^ralph\//, ''),
      branch,
      strategy,
      goal,
      demo,
      flags,
      settings,
      agent,
      promptFile,
      base: head,
      head,
      unmerged,
      expectations: {},
      warnings: {},
      timeByActivity: {},
      createdAt: Date.now(),
      taskFile: list?.path ?? null,
      steering: { standing: steering.trim(), seen: steering },
      checks: checks.map((check) => ({ ...check, predatesLoop: true, last: null })),
      allowance: loop.tasks.length,
      intent: { kind: 'run' },
      state: 'running',
    });
    store.events.add(id, {
      topic: 'loop',
      level: 'info',
      text: unmerged ? `Going on from the unmerged work on ${branch}.` : `Started on ${branch}.`,
    });
    for (const task of [baselineTask(), ...loop.tasks]) store.tasks.add(id, task, { origin: 'ralphd' });
    if (plan) store.loops.savePlan(id, plan);
    if (!list) return;
    importTasks(store, row, list.tasks);
    for (const task of landed) store.tasks.update(id, task.id, { status: 'done', commit: head.commit });
    if (landed.length > 0) store.tasks.recount(id);
  });
  // At once, so that no tick finds the loop without its caller's environment.
  workplaces.at(site, id).setReach(draft.reach);
  return id;
}

async function openBranch(
  { site: { repository }, head }: Draft,
  { branch, existing, earlier }: BranchChoice,
  loopId: string,
): Promise<void> {
  const { branch: usersBranch } = await repository.head();
  if (usersBranch !== null) await repository.keep(mergeTargetRef(loopId, usersBranch), head.commit);
  if (existing === null) {
    const created = await repository.moveRef(`refs/heads/${branch}`, head.commit, null).catch(() => false);
    if (!created)
      throw new UserError(
        `git could not create the branch ${branch}.`,
        'Another branch may be in the way of that name; choose one with --branch.',
      );
    return;
  }
  // What the user has edited in the control files is judged against what the branch last got from them.
  const copies = (earlier && ((await repository.resolve(`refs/ralphd/${earlier.id}/copies`)) ?? earlier.base)) ?? head;
  await repository.keep(`refs/ralphd/${loopId}/copies`, copies.commit);
}

async function doneOnBranch({ site }: Draft, head: BranchChoice['existing'], path: string | null): Promise<TaskSpec[]> {
  const list = head && path !== null ? await readTaskList(path, site.readerOf(head.tree)).catch(() => null) : null;
  return list?.tasks.filter(({ status }) => status === 'done') ?? [];
}

/** What a planner starts from when the project has a plan already. */
async function currentPlan({ files }: Draft, landed: TaskSpec[]): Promise<Plan | null> {
  if (files.exact(emptyTaskList.path) === null) return null;
  const { tasks } = await readTaskList(emptyTaskList.path, files.read);
  const done = new Set(landed.map(({ id }) => id));
  return {
    prd: files.text('.agent/prd/PRD.md') ?? '',
    summary: files.text('.agent/prd/SUMMARY.md') ?? '',
    tasks: tasks.map((task) => (done.has(task.id) ? { ...task, status: 'done' } : task)),
  };
}
