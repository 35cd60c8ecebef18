import type { Plan } from '@ralphd/contracts';
import type { Flow } from '../strategy.ts';
import { bullets, shorten } from '../text.ts';
import { tryAgain } from './build.ts';
import { detour } from './detours.ts';
import { approves, ask, queue, remember, settle, steps } from './steps.ts';
import { takeHandover, unspokenQuestion } from './worker.ts';

/** The planner writes, ralphd validates, and a person approves or asks for changes. */
export const planFlow: Flow = (task, view) => {
  const detoured = detour(task, steps.planner);
  if (detoured) return detoured;
  const { outcome } = task;
  if (outcome.kind === 'answered') {
    if (approves(outcome.answer)) return [settle(task, 'done')];
    const answer = { question: 'What should change in the plan?', answer: outcome.answer };
    return [remember(task, { answer }), queue(task, steps.planner)];
  }
  if (outcome.kind !== 'worked') return [queue(task, steps.planner)];

  const { report } = outcome;
  const handover = takeHandover(task, report);
  const question = unspokenQuestion(task, report);
  if (question) return [handover, question];
  if (report.cutShort) return [handover, ...tryAgain(task, view, steps.planner, report.cutShort.reason, '')];
  if (report.planFaults.length > 0) {
    return [
      handover,
      ...tryAgain(task, view, steps.planner, 'The plan has faults.', shorten(bullets(report.planFaults), 2500)),
    ];
  }
  const review = 'The plan is ready for review. Approve it to start, or say what should change.';
  return [handover, ask(task, { kind: 'plan', question: review, context: report.summary, options: ['Approve'] })];
};

/** Replanning keeps what is done, whatever the planner wrote; and a planner can't call anything else done. */
export function keepingDone(plan: Plan, earlier: Plan | null): Plan {
  const done = earlier?.tasks.filter(({ status }) => status === 'done') ?? [];
  const doneIds = new Set(done.map(({ id }) => id));
  const rest = plan.tasks.filter(({ id }) => !doneIds.has(id));
  return {
    ...plan,
    tasks: [
      ...done.map((task) => ({ ...task, dependsOn: task.dependsOn.filter((id) => doneIds.has(id)) })),
      ...rest.map((task) => (task.status === 'done' ? { ...task, status: 'open' as const } : task)),
    ],
  };
}
