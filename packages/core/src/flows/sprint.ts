import type { Settings } from '@ralphd/contracts';
import type { Action, Flow } from '../strategy.ts';
import { bullets, shorten } from '../text.ts';
import type { AgentReport, SprintMemory, TaskState } from '../work.ts';
import { detour } from './detours.ts';
import { type Decision, describeDecision, readDecision } from './director.ts';
import { describeFailures, nameFailures } from './feedback.ts';
import { readImprovements } from './retrospective.ts';
import { ask, judge, queue, remember, roleOf, settle, steps } from './steps.ts';
import { raiseFlags, takeHandover, takeVerdict } from './worker.ts';

/** A sprint as it stands after the outcome in hand. */
interface Sprint {
  task: TaskState;
  settings: Settings['sprint'];
  memory: SprintMemory;
}

const freshSprint: SprintMemory = {
  role: null,
  calls: 0,
  handovers: [],
  changed: false,
  red: false,
  review: 'none',
  trouble: [],
  repairing: false,
  ending: null,
};

export function roleBudget({ roleBudget, roles }: Settings['sprint']): number {
  return roleBudget ?? roles.length * 3;
}

/** Roles in turn, with the Director between them. The work lands only green and, with a Reviewer, approved. */
export const sprintFlow: Flow = (task, view) => {
  const sprint: Sprint = { task, settings: view.settings.sprint, memory: { ...(task.memory.sprint ?? freshSprint) } };
  const actions = sprint.memory.ending ? afterRetrospective(sprint, sprint.memory.ending) : advance(sprint);
  return [remember(task, { sprint: sprint.memory }), ...actions];
};

function advance(sprint: Sprint): Action[] {
  const { task, memory } = sprint;
  const detoured = detour(task, steps.sprintRole('engineer'));
  if (detoured) return detoured;
  const { outcome } = task;
  switch (outcome.kind) {
    case 'worked': {
      const role = roleOf(task) ?? '';
      return role === 'director' ? afterDirector(sprint, outcome.report) : afterRole(sprint, role, outcome.report);
    }
    case 'red':
      memory.red = true;
      noteTrouble(sprint, `Red checks: ${nameFailures(outcome.failures)}.`);
      return [remember(task, { feedback: describeFailures(outcome.failures) }), ...direct(sprint)];
    case 'landed':
      return [...end(sprint, 'done', ''), ...raiseFlags(task, outcome)];
    case 'answered':
      if (outcome.answer === 'Go on') return goOn(sprint);
      if (outcome.answer === 'Finish') return finish(sprint);
      return [
        remember(task, { answer: { question: outcome.question, answer: outcome.answer } }),
        queue(task, steps.director),
      ];
    default:
      return direct(sprint);
  }
}

function afterRole(sprint: Sprint, role: string, report: AgentReport): Action[] {
  const { task, memory } = sprint;
  memory.role = role;
  memory.calls += 1;
  const handOver = (text: string): void => {
    memory.handovers = [...memory.handovers.filter((earlier) => earlier.role !== role), { role, text }];
  };
  if (report.cutShort) {
    noteTrouble(sprint, `${role}: ${report.cutShort.reason}`);
    if (role === 'engineer') Object.assign(memory, { changed: report.changed, review: 'none' });
    return call(sprint, role, task.step.kind === 'agent' ? task.step.instructions : undefined);
  }
  handOver(report.summary);
  if (role === 'engineer') {
    Object.assign(memory, { changed: report.changed, red: false, review: 'none' });
    return [
      takeHandover(task, { ...report, nearMiss: false }),
      ...(report.changed ? judge(task, { kind: 'check' }) : direct(sprint)),
    ];
  }
  const heard = remember(task, { answer: undefined });
  if (role !== 'reviewer') return [heard, ...direct(sprint)];

  const { approved, objections, stored } = takeVerdict(task, report);
  memory.review = approved ? 'approved' : 'rejected';
  handOver(approved ? `Approved. ${objections}` : `Rejected. ${objections}`);
  if (!approved && memory.changed) noteTrouble(sprint, `The reviewer rejected the work: ${objections}`);
  return [heard, stored, ...direct(sprint)];
}

function direct(sprint: Sprint): Action[] {
  const { task, settings, memory } = sprint;
  if (isSpent(sprint)) return finish(sprint);
  if (settings.director) return [queue(task, { ...steps.director, instructions: describeStanding(sprint) })];
  return memory.changed && (memory.red || memory.review === 'rejected') ? call(sprint, 'engineer') : goOn(sprint);
}

function afterDirector(sprint: Sprint, report: AgentReport): Action[] {
  const { task, settings, memory } = sprint;
  const read = readDecision(report.finalText, settings.roles);
  const wasRepairing = memory.repairing;
  memory.repairing = 'fault' in read && !wasRepairing;
  if ('value' in read) {
    const stored: Action = { type: 'annotate', iterationId: report.iterationId, summary: describeDecision(read.value) };
    return [stored, remember(task, { answer: undefined }), ...follow(sprint, read.value)];
  }
  if (!wasRepairing) {
    const instructions = `${describeStanding(sprint)}\n\nYour last decision was invalid: ${shorten(read.fault, 500)}`;
    return [queue(task, { ...steps.director, instructions })];
  }
  noteTrouble(sprint, 'The Director gave no valid decision.');
  const question = `The Director gave no valid decision after the ${memory.role}. What next?`;
  return [ask(task, { kind: 'director', question, context: report.summary, options: ['Go on', 'Finish'] })];
}

function follow(sprint: Sprint, decision: Decision): Action[] {
  switch (decision.action) {
    case 'continue':
      return goOn(sprint);
    case 'call':
      return call(sprint, decision.role, shorten(decision.instructions, 1500));
    case 'ask': {
      const { question, options, recommendation, reason } = decision;
      return [ask(sprint.task, { kind: 'director', question, options, recommendation, context: reason })];
    }
    case 'finish':
      return finish(sprint);
  }
}

function goOn(sprint: Sprint): Action[] {
  const { roles } = sprint.settings;
  const next = roles[roles.indexOf(sprint.memory.role ?? '') + 1];
  return next === undefined ? finish(sprint) : call(sprint, next);
}

function call(sprint: Sprint, role: string, instructions?: string): Action[] {
  return isSpent(sprint) ? finish(sprint) : [queue(sprint.task, { ...steps.sprintRole(role), instructions })];
}

/** Whatever the Director says, only green and approved work lands. */
function finish(sprint: Sprint): Action[] {
  const { task, settings, memory } = sprint;
  const spent = isSpent(sprint) ? ` The budget of ${roleBudget(settings)} role calls is spent.` : '';
  if (!memory.changed) return end(sprint, 'done', `The sprint changed nothing.${spent}`);
  if (memory.red) return end(sprint, 'failed', `Its checks are red.${spent}`);
  if (!settings.roles.includes('reviewer') || memory.review === 'approved')
    return judge(task, { kind: 'land', finishes: true });
  if (memory.review === 'none' && !spent) return call(sprint, 'reviewer');
  return end(sprint, 'failed', `The reviewer did not approve its work.${spent}`);
}

function end({ task, settings, memory }: Sprint, status: 'done' | 'failed', reason: string): Action[] {
  if (!settings.director || !settings.retrospective || memory.trouble.length === 0)
    return [settle(task, status, reason)];
  memory.ending = { status, reason };
  const instructions = `The sprint ${status === 'done' ? 'finished' : 'failed'} after ${memory.calls} role calls. ${reason}\n\n${bullets(memory.trouble)}`;
  return [queue(task, { ...steps.retrospective, instructions })];
}

function afterRetrospective({ task }: Sprint, ending: NonNullable<SprintMemory['ending']>): Action[] {
  const improvements = task.outcome.kind === 'worked' ? readImprovements(task.outcome.report.finalText) : [];
  return [
    ...improvements.map((improvement): Action => ({ type: 'suggest', improvement })),
    settle(task, ending.status, ending.reason),
  ];
}

function isSpent({ settings, memory }: Sprint): boolean {
  return memory.calls >= roleBudget(settings);
}

function noteTrouble({ memory }: Sprint, text: string): void {
  memory.trouble = [...memory.trouble.slice(-7), shorten(text, 300)];
}

function describeStanding({ settings, memory }: Sprint): string {
  const checks = memory.red ? 'red' : 'not red';
  return bullets([
    `Roles, in order: ${settings.roles.join(', ')}. The last to run: ${memory.role}.`,
    `Role calls used: ${memory.calls} of ${roleBudget(settings)}.`,
    memory.changed
      ? `There is unlanded work. Its checks are ${checks}. Review: ${memory.review}.`
      : 'No file has changed.',
  ]);
}
