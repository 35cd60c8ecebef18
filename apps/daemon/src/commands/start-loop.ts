import { basename } from 'node:path';
import { type LoopDetail, type Plan, type StrategyName, type TaskSpec, UserError } from '@ralphd/contracts';
import { baselineTask, firstLine, outcomeTask, planTask, type TaskDraft } from '@ralphd/core';
import { emptyTaskList, readTaskList } from '@ralphd/task-lists';
import pLimit from 'p-limit';
import { limitsFor } from '../engine/loop-view.ts';
import { newId } from '../store/index.ts';
import { loopDetail } from '../views/loop.ts';
import { fileTaskViews } from '../views/task.ts';
import { importTasks } from '../workplace/import-tasks.ts';
import { steeringFile } from '../workplace/steering-file.ts';
import { type BranchChoice, chooseBranch, refuseRival } from './choose-branch.ts';
import { type Draft, draftOf, type Subject, subjectOf } from './draft.ts';
import type { Daemon, Handlers } from './handlers.ts';
import { checkBeforeLoop, PreflightRefusal } from './preflight.ts';
import { vetBudget, vetRoles } from './vet-settings.ts';

export interface NewLoop extends Subject {
  strategy: StrategyName;
  goal: string;
  /** What its branch is named after. */
  words: string;
  tasks: TaskDraft[];
  demo?: boolean;
}

/** So that two requests at once can't both take one branch or one list. */
const oneAtATime = pLimit(1);

export const startCommands = {
  async previewLoop(daemon, request) {
    const draft = await draftOf(daemon, request);
    const { strategy, list, promptFile } = await subjectOf(draft);
    const { site, settings, commands, agent } = draft;
    const tasks = list?.tasks ?? [];
    const openTaskCount = tasks.filter(({ status, optional }) => status === 'open' && !optional).length;
    return {
      ...{
        project: site.project,
        strategy,
        taskFile: list?.path ?? null,
        promptFile,
        agent,
        sandbox: settings.sandbox,
      },
      ...{ tasks: fileTaskViews(tasks).slice(0, 200), taskCount: tasks.length, openTaskCount },
      ...{ checks: commands.checks, setup: commands.setup?.command ?? null, dev: commands.dev },
      limits: limitsFor({ strategy: strategy ?? 'prompt', settings, allowance: openTaskCount }),
    };
  },

  async startLoop(daemon, request) {
    const draft = await draftOf(daemon, request);
    return startChecked(daemon, draft, describe(draft, await subjectOf(draft)));
  },
} satisfies Partial<Handlers>;

function describe({ request, settings, files }: Draft, subject: Subject): NewLoop {
  const { strategy, list, promptFile } = subject;
  const { outcome, requirements } = request;
  const from = (text: string, tasks: TaskDraft[]): NewLoop => ({
    ...subject,
    strategy: strategy ?? 'prompt',
    goal: firstLine(text, 300),
    words: firstLine(text, 100),
    tasks,
  });
  if (outcome !== undefined) return from(outcome, [outcomeTask(firstLine(outcome, 100), outcome)]);
  if (requirements !== undefined) return from(requirements, [planTask(requirements)]);
  if (promptFile !== null) {
    const title = firstLine(files.text(promptFile) ?? '', 100);
    return { ...from(promptFile, [outcomeTask(title)]), words: title };
  }
  if (list !== null) {
    if (list.tasks.length === 0)
      throw new UserError(
        `${list.path} has no tasks.`,
        'Add some with `ralphd task add`, or plan them with `ralphd plan`.',
      );
    return { ...from(list.path, []), words: basename(list.path).replace(/\.\w+$/, '') };
  }
  if (strategy === 'sprint') {
    vetRoles(settings, files);
    return from(settings.sprint.focus ?? 'Sprint', []);
  }
  throw new UserError(
    'What outcome should the loop reach? There is no task list and no prompt file here.',
    'Say it: ralphd run "the outcome that you want".',
  );
}

export async function startChecked(daemon: Daemon, draft: Draft, loop: NewLoop): Promise<LoopDetail> {
  const { settings, agent, reach, site } = draft;
  refuseRival(daemon.store, {
    id: '',
    projectId: site.project.id,
    branch: settings.branch ?? '',
    taskFile: loop.list?.path ?? null,
    promptFile: loop.promptFile,
  });
  if (
    settings.sprint.fromBacklog &&
    loop.strategy === 'sprint' &&
    daemon.store.topics.unused(site.project.id).length === 0
  ) {
    throw new UserError(
      'The topic backlog is empty.',
      'Add one with `ralphd topic park "…"`, or leave --from-backlog out.',
    );
  }
  const items = await checkBeforeLoop(daemon, draft);
  if (items.some(({ status }) => status === 'fail')) throw new PreflightRefusal(items);
  await vetBudget(settings, agent, reach, async (name) => (await draft.inspect(name)).loggedIn);
  return createLoop(daemon, draft, loop);
}

export async function createLoop(daemon: Daemon, draft: Draft, loop: NewLoop): Promise<LoopDetail> {
  const { store, engine, workplaces } = daemon;
  const id = await oneAtATime(() => record(daemon, draft, loop));
  const workplace = await workplaces.of(id);
  try {
    await workplace.controls.refresh();
  } finally {
    engine.applyToAll(() => {
      // Preflight has just seen this agent logged in.
      for (const hold of store.holds.list())
        if (hold.agent === draft.agent && hold.kind === 'login') store.holds.update(hold.id, { until: Date.now() });
    });
  }
  return loopDetail(daemon, id);
}

async function record({ store, workplaces }: Daemon, draft: Draft, loop: NewLoop): Promise<string> {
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
      ...{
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
      },
      ...{ base: head, head, unmerged, expectations: {}, warnings: {}, timeByActivity: {}, createdAt: Date.now() },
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
