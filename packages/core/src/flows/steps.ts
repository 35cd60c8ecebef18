import type { Action, JudgmentDraft, LoopView } from '../strategy.ts';
import type { AgentStep, JudgingStep, Step, TaskMemory, TaskState } from '../work.ts';

function agentStep(role: string, prompt: string, traits: Pick<AgentStep, 'writes' | 'counts' | 'optional'>): AgentStep {
  return { kind: 'agent', role, prompt, ...traits };
}

export const steps = {
  taskWorker: agentStep('worker', 'task', { writes: true, counts: true }),
  outcomeWorker: agentStep('worker', 'outcome', { writes: true, counts: true }),
  planner: agentStep('planner', 'planner', { writes: true, counts: true }),
  reviewer: agentStep('reviewer', 'task-review', { writes: false, counts: false }),
  resolver: agentStep('resolver', 'resolver', { writes: true, counts: false }),
  director: agentStep('director', 'director', { writes: false, counts: false }),
  retrospective: agentStep('director', 'retrospective', { writes: false, counts: false, optional: true }),
  sprintRole: (role: string): AgentStep => agentStep(role, role, { writes: role === 'engineer', counts: true }),
};

export function queue(task: TaskState, step: Step): Action {
  return { type: 'queue', taskId: task.id, step };
}

export function remember(task: TaskState, memory: TaskMemory): Action {
  return { type: 'remember', taskId: task.id, memory };
}

export function ask(task: TaskState, judgment: JudgmentDraft): Action {
  return { type: 'ask', taskId: task.id, judgment };
}

export function settle(task: TaskState, status: 'done' | 'failed' | 'skipped', reason = ''): Action {
  return { type: 'settle', taskId: task.id, status, reason };
}

export function judge(task: TaskState, step: JudgingStep): Action[] {
  return [remember(task, { judging: step }), queue(task, step)];
}

/** The lowest number that gives an id which no task of the loop has. */
export function freeNumber(view: LoopView, idOf: (number: number) => string): number {
  let number = 1;
  while (view.has(idOf(number))) number += 1;
  return number;
}

export function roleOf(task: TaskState): string | null {
  return task.step.kind === 'agent' ? task.step.role : null;
}

/** Only a bare yes approves: "yes, but undo the script first" is an instruction. */
export function approves(answer: string): boolean {
  return /^(approved?|accept(ed)?|allow|yes|y|ok|okay|lgtm|deploy|go on|land it)[.!]?$/i.test(answer.trim());
}
