import { taskSpec } from '@ralphd/contracts';
import { freeNumber, steps } from '../flows/steps.ts';
import type { Action, LoopView } from '../strategy.ts';
import { firstLine } from '../text.ts';
import { proposalTask } from './first-tasks.ts';

/** Each cycle is its sprints and then a blitz. The loop's stage counts how many of those have begun. */
export function nextInProgramme(view: LoopView): Action[] {
  const { sprints, blitz, cycles, fromBacklog, focus } = view.settings.sprint;
  const cycle = Math.floor(view.stage / (sprints + 1));
  if (cycle >= cycles) return [];
  const place = view.stage % (sprints + 1);
  // Once the backlog has run dry, nobody has asked for a sprint with no focus.
  const canSprint = sprints > 0 && (!fromBacklog || focus !== undefined || view.nextTopic() !== null);
  if (canSprint && place < sprints) return [{ type: 'advance', stage: view.stage + 1 }, ...startSprint(view)];

  const tasks = view
    .approvedProposals(blitz)
    .map((proposal): Action => ({ type: 'add', task: proposalTask(proposal) }));
  return canSprint || tasks.length > 0 ? [{ type: 'advance', stage: (cycle + 1) * (sprints + 1) }, ...tasks] : [];
}

function startSprint(view: LoopView): Action[] {
  const idOf = (number: number): string => `sprint-${number}`;
  const number = freeNumber(view, idOf);
  const { codebase, focus, fromBacklog, roles } = view.settings.sprint;
  const topic = fromBacklog ? view.nextTopic() : null;
  const subject = topic?.text ?? focus;
  const spec = taskSpec({
    id: idOf(number),
    title: subject ? firstLine(subject, 100) : `Sprint ${number}`,
    description: [
      subject ? `Focus: ${subject}` : 'No focus was given: find the improvement that is worth most.',
      codebase === '.'
        ? 'Codebase: the whole project.'
        : `Codebase: ${codebase}. Keep changes there, and in its tests.`,
    ].join('\n'),
  });
  const add: Action = { type: 'add', task: { kind: 'sprint', spec, step: steps.sprintRole(roles[0] ?? 'engineer') } };
  return topic ? [{ type: 'use-topic', topicId: topic.id }, add] : [add];
}
