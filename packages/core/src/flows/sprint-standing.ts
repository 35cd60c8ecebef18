import type { Settings } from '@ralphd/contracts';
import { bullets, plural, shorten } from '../text.ts';
import type { SprintMemory, TaskState } from '../work.ts';

/** A sprint as it stands after the outcome in hand. */
export interface Sprint {
  task: TaskState;
  settings: Settings['sprint'];
  memory: SprintMemory;
  /** How many more times its work may be red or rejected. */
  attemptsLeft: number;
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

export function sprintOf(task: TaskState, { sprint, attempts }: Settings): Sprint {
  return {
    task,
    settings: { ...sprint, roles: [...new Set(sprint.roles)] },
    memory: { ...(task.memory.sprint ?? freshSprint) },
    attemptsLeft: attempts - task.attempts,
  };
}

export function roleBudget({ roleBudget, roles }: Settings['sprint']): number {
  return roleBudget ?? roles.length * 3;
}

/** Why no further role may be called, whatever the Director says. */
export function limitOf({ settings, memory, attemptsLeft }: Sprint): string | null {
  const budget = roleBudget(settings);
  if (memory.calls >= budget) return `The budget of ${plural(budget, 'role call')} is spent.`;
  return attemptsLeft > 0 ? null : 'It has no attempt left.';
}

/** Only a role's latest word is kept. Null takes it back. */
export function handOver({ memory }: Sprint, role: string, text: string | null): void {
  const others = memory.handovers.filter((earlier) => earlier.role !== role);
  memory.handovers = text === null ? others : [...others, { role, text }];
}

export function hasHandedOver({ memory }: Sprint, role: string): boolean {
  return memory.handovers.some((handover) => handover.role === role);
}

export function noteTrouble({ memory }: Sprint, text: string): void {
  memory.trouble = [...memory.trouble.slice(-7), shorten(text.replace(/\s+/g, ' '), 240)];
}

export function describeStanding({ settings, memory, attemptsLeft }: Sprint): string {
  const review = settings.roles.includes('reviewer')
    ? { none: 'The reviewer has yet to see it.', approved: 'It is approved.', rejected: 'It is rejected.' }[
        memory.review
      ]
    : 'This sprint has no reviewer, so it needs no approval.';
  return bullets([
    `Roles, in order: ${settings.roles.join(', ')}. The last to run: ${memory.role}.`,
    `Role calls used: ${memory.calls} of ${roleBudget(settings)}. Attempts left: ${attemptsLeft}.`,
    memory.changed
      ? `There is unlanded work. ${memory.red ? 'Its checks are red.' : 'No check blocks it.'} ${review}`
      : 'No file has changed.',
  ]);
}
