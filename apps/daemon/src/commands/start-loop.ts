import { basename } from 'node:path';
import { type LoopDetail, UserError } from '@ralphd/contracts';
import { firstLine, outcomeTask, planTask, type TaskDraft } from '@ralphd/core';
import pLimit from 'p-limit';
import { limitsFor } from '../engine/loop-view.ts';
import { loopDetail } from '../views/loop.ts';
import { fileTaskViews } from '../views/task.ts';
import { refuseRival } from './choose-branch.ts';
import { type Draft, draftOf, type Subject, subjectOf } from './draft.ts';
import type { Daemon, Handlers } from './handlers.ts';
import { checkBeforeLoop, PreflightRefusal } from './preflight.ts';
import { type NewLoop, recordLoop } from './record-loop.ts';
import { vetBudget, vetRoles } from './vet-settings.ts';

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
      project: site.project,
      strategy,
      taskFile: list?.path ?? null,
      promptFile,
      agent,
      sandbox: settings.sandbox,
      tasks: fileTaskViews(tasks).slice(0, 200),
      taskCount: tasks.length,
      openTaskCount,
      checks: commands.checks,
      setup: commands.setup?.command ?? null,
      dev: commands.dev,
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
  const id = await oneAtATime(() => recordLoop(daemon, draft, loop));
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
