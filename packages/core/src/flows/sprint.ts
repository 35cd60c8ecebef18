import type { Action, Flow } from '../strategy.ts';
import { shorten } from '../text.ts';
import type { AgentReport, AgentStep } from '../work.ts';
import { detour } from './detours.ts';
import { type Decision, describeDecision, directions, readDecision } from './director.ts';
import { describeFailures, nameFailures } from './feedback.ts';
import { afterRetrospective, endSprint } from './retrospective.ts';
import {
  describeStanding,
  handOver,
  hasHandedOver,
  limitOf,
  noteTrouble,
  type Sprint,
  sprintOf,
} from './sprint-standing.ts';
import { ask, judge, queue, remember, roleOf, steps } from './steps.ts';
import { takeHandover, takeVerdict } from './worker.ts';

/** Roles in turn, with the Director between them. The work lands only green and, with a Reviewer, approved. */
export const sprintFlow: Flow = (task, view) => {
  const sprint = sprintOf(task, view.settings);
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
      return [
        failAttempt(sprint, `Red checks: ${nameFailures(outcome.failures)}.`),
        remember(task, { feedback: describeFailures(outcome.failures) }),
        ...direct(sprint),
      ];
    case 'landed':
      return endSprint(sprint, 'done', '');
    case 'answered':
      if (outcome.answer === directions.goOn) return goOn(sprint);
      if (outcome.answer === directions.finish) return finish(sprint);
      return [
        remember(task, { answer: { question: outcome.question, answer: outcome.answer } }),
        queue(task, { ...director(sprint), resumes: true }),
      ];
    default:
      return direct(sprint);
  }
}

function afterRole(sprint: Sprint, role: string, report: AgentReport): Action[] {
  const { task, memory } = sprint;
  const { cutShort, changed } = report;
  Object.assign(memory, { role, changed, calls: memory.calls + 1 });
  const writes = role === 'engineer';
  if (writes) Object.assign(memory, { red: false, review: 'none' });
  const taken = writes ? [takeHandover(task, { ...report, nearMiss: false })] : [];
  handOver(sprint, role, cutShort ? null : report.summary);
  if (cutShort) {
    noteTrouble(sprint, `The ${role} was cut short. ${cutShort.reason}`);
    return [...taken, ...call(sprint, role, task.step.kind === 'agent' ? task.step.instructions : undefined)];
  }
  if (writes && changed) return [...taken, ...judge(task, { kind: 'check' })];
  if (writes) noteTrouble(sprint, 'The engineer stalled: it changed nothing.');
  const judged = role === 'reviewer' ? afterReview(sprint, report) : [];
  return [...taken, remember(task, { answer: undefined }), ...judged, ...direct(sprint)];
}

function afterReview(sprint: Sprint, report: AgentReport): Action[] {
  const { task, memory } = sprint;
  const { approved, objections, stored } = takeVerdict(task, report);
  memory.review = approved ? 'approved' : 'rejected';
  handOver(sprint, 'reviewer', `${approved ? 'Approved' : 'Rejected'}. ${objections}`);
  // Red work has cost its attempt already.
  if (approved || !memory.changed || memory.red) return [stored];
  return [stored, failAttempt(sprint, `The reviewer rejected the work: ${objections}`)];
}

function failAttempt(sprint: Sprint, reason: string): Action {
  sprint.attemptsLeft -= 1;
  noteTrouble(sprint, reason);
  return { type: 'spend-attempt', taskId: sprint.task.id, reason: shorten(reason, 300) };
}

function direct(sprint: Sprint): Action[] {
  const { task, settings, memory } = sprint;
  if (limitOf(sprint)) return finish(sprint);
  if (settings.director) return [queue(task, director(sprint))];
  return memory.changed && (memory.red || memory.review === 'rejected') ? call(sprint, 'engineer') : goOn(sprint);
}

function director(sprint: Sprint, remark = ''): AgentStep {
  return { ...steps.director, instructions: `${remark}\n\n${describeStanding(sprint)}`.trim() };
}

function afterDirector(sprint: Sprint, { finalText, cutShort, iterationId, summary }: AgentReport): Action[] {
  const { task, settings, memory } = sprint;
  const read = cutShort ? { fault: cutShort.reason } : readDecision(finalText, settings.roles);
  const stored = (summary: string): Action => ({ type: 'annotate', iterationId, summary });
  memory.repairing = 'fault' in read && !memory.repairing;
  if ('value' in read) return [stored(describeDecision(read.value)), ...follow(sprint, read.value)];

  const fault = shorten(read.fault, 500);
  const invalid = stored(`No valid decision. ${fault}`);
  if (memory.repairing) return [invalid, queue(task, director(sprint, `Your last decision was invalid: ${fault}`))];
  noteTrouble(sprint, 'The Director gave no valid decision.');
  const question = `The Director gave no valid decision after the ${memory.role}. What next?`;
  const context = `${describeStanding(sprint)}\n\n${fault}\n\n${summary}`.trim();
  return [invalid, ask(task, { kind: 'director', question, context, options: Object.values(directions) })];
}

function follow(sprint: Sprint, decision: Decision): Action[] {
  switch (decision.action) {
    case 'continue':
      return goOn(sprint);
    case 'call':
      return call(sprint, decision.role, decision.instructions);
    case 'ask': {
      const { question, options, recommendation, reason } = decision;
      return [ask(sprint.task, { kind: 'director', question, options, recommendation, context: reason })];
    }
    case 'finish':
      return finish(sprint);
  }
}

function goOn(sprint: Sprint): Action[] {
  const { settings, memory } = sprint;
  const next = settings.roles[settings.roles.indexOf(memory.role ?? '') + 1];
  // Where the Reviewer comes before the Engineer, an approval must not start another round.
  const isApproved =
    next === 'engineer' && memory.role === 'reviewer' && memory.changed && memory.review === 'approved';
  return next === undefined || isApproved ? finish(sprint) : call(sprint, next);
}

function call(sprint: Sprint, role: string, instructions?: string): Action[] {
  return limitOf(sprint) ? finish(sprint) : [queue(sprint.task, { ...steps.sprintRole(role), instructions })];
}

/** Whatever the Director says, only finished, green and approved work lands. */
function finish(sprint: Sprint): Action[] {
  const { task, settings, memory } = sprint;
  const limit = limitOf(sprint);
  const fail = (reason: string): Action[] => endSprint(sprint, 'failed', `${reason} ${limit ?? ''}`.trim());
  const needed = settings.roles.includes('engineer') ? 'engineer' : (settings.roles.at(-1) ?? '');
  if ((limit || memory.changed) && !hasHandedOver(sprint, needed)) return fail(`The ${needed} did not finish.`);
  if (!memory.changed) return endSprint(sprint, 'done', 'The sprint changed nothing.');
  if (memory.red) return fail('Its checks are red.');
  if (!settings.roles.includes('reviewer') || memory.review === 'approved') return judge(task, { kind: 'land' });
  if (memory.review === 'none' && !limit) return call(sprint, 'reviewer');
  return fail('The reviewer did not approve its work.');
}
