import type { Action } from '../strategy.ts';
import { firstLine, shorten } from '../text.ts';
import type { AgentReport, AgentStep, Outcome, TaskState } from '../work.ts';
import { quoted, unquoted } from './feedback.ts';
import { approves, ask, queue, remember, roleOf, settle, steps } from './steps.ts';

const resolverRounds = 3;
export const skipSetup = 'Go on without set-up';
const giveUp = 'Park this task';

/**
 * What any task may meet on its way to landing: a question, a guard, a conflict, a note, a failed set-up.
 * Null leaves the outcome to the task's own flow. `writer` is the step that does the task's work.
 */
export function detour(task: TaskState, writer: AgentStep): Action[] | null {
  const { outcome } = task;
  switch (outcome.kind) {
    case 'worked':
      if (outcome.report.ask) return askForAgent(task, outcome.report);
      return roleOf(task) === 'resolver' ? [judgeAgain(task)] : null;
    case 'guarded':
      return [
        ask(task, {
          kind: 'guard',
          question: `May "${task.spec.title}" land? ${quoted(outcome.concerns)}`,
          context:
            `${unquoted(outcome.concerns)}\n\n${task.memory.note ? `The agent said: ${task.memory.note}` : ''}`.trim(),
          options: ['Approve', 'Reject'],
          diff: outcome.diff,
        }),
      ];
    case 'conflict':
      return afterConflict(task, outcome);
    case 'steered':
      return [
        remember(task, { feedback: 'Your work is saved. It waits until you have acted on the new note.' }),
        queue(task, writer),
      ];
    case 'setup-failed':
      return [
        ask(task, {
          kind: 'setup',
          question: `The lane's set-up failed: ${outcome.command}. Mend the cause, then retry.`,
          context: `\`\`\`\n${outcome.excerpt}\n\`\`\``,
          options: ['Retry', skipSetup],
        }),
      ];
    case 'answered':
      return afterAnswer(task, outcome, writer);
    default:
      return null;
  }
}

function askForAgent(task: TaskState, report: AgentReport): Action[] {
  const { blocked = false, question = '', ...details } = report.ask ?? {};
  return [
    ...(task.step.kind === 'agent' && task.step.writes
      ? [remember(task, { note: report.summary, todos: report.todos })]
      : []),
    ask(task, { kind: blocked ? 'blocked' : 'question', question, ...details }),
  ];
}

function judgeAgain(task: TaskState): Action {
  return queue(task, task.memory.judging ?? { kind: 'check' });
}

function afterConflict(task: TaskState, { paths, others, diff }: Extract<Outcome, { kind: 'conflict' }>): Action[] {
  const rounds = task.memory.conflicts ?? 0;
  const files = shorten(paths.join(', '), 600);
  if (others !== null && rounds < resolverRounds) {
    const instructions = `Conflicts are in: ${files}\n\nWhat landed first:\n${shorten(others, 1500)}`;
    return [remember(task, { conflicts: rounds + 1 }), queue(task, { ...steps.resolver, instructions })];
  }
  return [
    ask(task, {
      kind: 'conflict',
      question: `"${task.spec.title}" conflicts with work that landed first, in ${files}. How should the two be combined?`,
      options: ['Try the resolver again', giveUp],
      diff,
    }),
  ];
}

function afterAnswer(
  task: TaskState,
  outcome: Extract<Outcome, { kind: 'answered' }>,
  writer: AgentStep,
): Action[] | null {
  const { about, question, answer, diff } = outcome;
  const heard = remember(task, { answer: { question, answer } });
  switch (about) {
    case 'question':
    case 'blocked':
      return [heard, queue(task, task.step.kind === 'agent' ? { ...task.step, resumes: true } : writer)];
    case 'setup':
      return [queue(task, task.step)];
    case 'guard': {
      if (approves(answer)) return [remember(task, { approvedTree: diff?.to }), judgeAgain(task)];
      const feedback = `A person did not approve this work. Undo these changes, and finish without them. ${firstLine(question, 800)}`;
      return [heard, remember(task, { feedback }), queue(task, writer)];
    }
    case 'conflict':
      if (answer === giveUp) return [settle(task, 'failed', 'It conflicts with work that landed first.')];
      return [heard, remember(task, { conflicts: 0 }), queue(task, { ...steps.resolver, instructions: question })];
    default:
      return null;
  }
}
