import type { Settings, StrategyName } from '@ralphd/contracts';
import { buildFlow } from '../flows/build.ts';
import { detour } from '../flows/detours.ts';
import { flagFlow, raiseFlags } from '../flows/flag.ts';
import { outcomeFlow } from '../flows/outcome.ts';
import { planFlow } from '../flows/plan.ts';
import { releaseFlow } from '../flows/release.ts';
import { sprintFlow } from '../flows/sprint.ts';
import { roleBudget } from '../flows/sprint-standing.ts';
import { settle, steps } from '../flows/steps.ts';
import type { Action, Flow, LoopView, Strategy } from '../strategy.ts';
import type { TaskKind } from '../work.ts';
import { close } from './closing.ts';
import { nextInProgramme } from './sprint-programme.ts';

const flows: Record<TaskKind, Flow> = {
  build: buildFlow,
  outcome: outcomeFlow,
  plan: planFlow,
  sprint: sprintFlow,
  flag: flagFlow,
  release: releaseFlow,
  chore: (task) => detour(task, steps.taskWorker) ?? [settle(task, 'done')],
};

/**
 * Each task follows its own flow. With nothing in hand, a strategy may bring more work; else the loop closes.
 * A paused loop does neither, since its user may yet give it more.
 */
function decider(moreWork: (view: LoopView) => Action[] = () => []): Strategy['decide'] {
  return (view) => {
    if (view.undecided.length > 0)
      return view.undecided.flatMap((task) => [...flows[task.kind](task, view), ...raiseFlags(task, view)]);
    if (view.intent === 'pause' || view.intent === 'halt' || !view.isIdle()) return [];
    const more = moreWork(view);
    if (more.length === 0) return close(view);
    // A loop that is stopping must not use up a topic that it will never start on.
    return view.intent === 'run' ? more : [];
  };
}

/** One more than was given, for the repair task. */
const everyAttempt = ({ attempts }: Settings, tasks: number): number => (tasks + 1) * attempts;

/** One stuck task is only parked. When several in a row get nowhere, the fault isn't the tasks'. */
const severalStuckTasks = ({ attempts, stallAfter }: Settings): number => attempts * stallAfter;

export const strategies: Record<StrategyName, Strategy> = {
  prompt: {
    decide: decider(),
    defaultIterations: () => 10,
    stallLimit: ({ stallAfter }) => stallAfter,
    reads: 'prompt-file',
  },
  tasks: {
    decide: decider(),
    defaultIterations: everyAttempt,
    stallLimit: severalStuckTasks,
    reads: 'task-list',
  },
  sprint: {
    decide: decider(nextInProgramme),
    defaultIterations: (settings, allowance) => {
      const { cycles, sprints, blitz } = settings.sprint;
      return cycles * sprints * roleBudget(settings.sprint) + everyAttempt(settings, cycles * blitz + allowance);
    },
    stallLimit: severalStuckTasks,
    reads: 'nothing',
  },
};
