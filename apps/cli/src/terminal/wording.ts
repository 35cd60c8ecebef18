import type { CheckResult, Limits, Loop, LoopState, ProposalStatus, TaskStatus, Verification } from '@ralphd/contracts';
import prettyMilliseconds from 'pretty-ms';
import { colors } from './output.ts';

const { green, red, yellow, cyan, dim } = colors;

export const marks = { good: green('✓'), bad: red('✗'), attention: yellow('!'), busy: cyan('●'), idle: dim('○') };

type Status = LoopState | TaskStatus | Verification | ProposalStatus | CheckResult['status'];

const markOf: Record<Status, keyof typeof marks> = {
  running: 'busy',
  stopping: 'busy',
  waiting: 'attention',
  held: 'attention',
  paused: 'idle',
  stopped: 'idle',
  complete: 'good',
  incomplete: 'bad',
  open: 'idle',
  blocked: 'idle',
  skipped: 'idle',
  done: 'good',
  failed: 'bad',
  verified: 'good',
  unverified: 'attention',
  unchecked: 'idle',
  pending: 'attention',
  approved: 'busy',
  rejected: 'idle',
  applied: 'good',
  passed: 'good',
  'could-not-run': 'attention',
  absent: 'idle',
};

/** A status as an icon and a word, so that colour never carries it alone. */
export function badge(status: Status): string {
  return `${marks[markOf[status]]} ${status}`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function duration(ms: number): string {
  return prettyMilliseconds(Math.max(0, ms), { unitCount: 2, secondsDecimalDigits: ms < 10_000 ? 1 : 0 });
}

export function ago(time: number): string {
  return `${prettyMilliseconds(Math.max(1000, Date.now() - time), { compact: true })} ago`;
}

export function clock(time: number): string {
  return new Date(time).toTimeString().slice(0, 8);
}

export function cost({ costUsd, costEstimated }: Pick<Loop, 'costUsd' | 'costEstimated'>): string {
  return costUsd === null ? 'unknown' : `$${costUsd.toFixed(2)}${costEstimated ? ' (estimated)' : ''}`;
}

export function taskCount(loop: Loop): number {
  return Object.values(loop.tasks).reduce((sum, count) => sum + count, 0);
}

export function progress(loop: Loop): string {
  const tasks = taskCount(loop);
  return tasks > 0 ? `${loop.tasks.done}/${tasks} tasks` : `${loop.landings} landed`;
}

/** What the loop does now, or why it waits and until when. */
export function situation({ reason, resumesAt, lanes }: Loop): string {
  if (resumesAt !== null) return `${reason} (goes on in ${duration(resumesAt - Date.now())})`;
  return reason || lanes.map((lane) => `${lane.activity}: ${lane.title}`).join('; ');
}

export function limitsInWords(limits: Limits): string {
  const parts = [
    counted(limits.maxIterations, 'iteration'),
    `${counted(limits.attempts, 'attempt')} per task`,
    counted(limits.parallel, 'lane'),
    `timeout ${duration(limits.timeoutMs)}`,
    `idle timeout ${duration(limits.idleTimeoutMs)}`,
    limits.maxBudgetUsd === null ? 'no budget' : `budget $${limits.maxBudgetUsd}`,
    limits.maxTokens !== null && counted(limits.maxTokens, 'token'),
    limits.maxTimeMs !== null && `${duration(limits.maxTimeMs)} in all`,
  ];
  return parts.filter(Boolean).join(', ');
}
