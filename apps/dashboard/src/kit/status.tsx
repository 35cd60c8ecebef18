import type {
  CheckResult,
  IterationResult,
  LoopState,
  PreflightItem,
  ProposalStatus,
  TaskStatus,
  Todo,
  Verification,
} from '@ralphd/contracts';
import clsx from 'clsx';
import {
  Archive,
  Circle,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleHelp,
  CircleMinus,
  CirclePause,
  CircleSlash,
  CircleStop,
  CircleX,
  Clock,
  FileText,
  LoaderCircle,
  type LucideIcon,
  Shield,
  ShieldAlert,
  ShieldCheck,
  TimerOff,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';

export type StatusName =
  | LoopState
  | TaskStatus
  | IterationResult
  | Verification
  | ProposalStatus
  | CheckResult['status']
  | PreflightItem['status']
  | Todo['status'];

const tones = { active: 'text-accent', good: 'text-good', warn: 'text-warn', bad: 'text-bad', idle: 'text-muted' };

/** Every status has an icon and a word, so that none rests on colour alone. */
const statuses: Record<StatusName, [word: string, icon: LucideIcon, tone: keyof typeof tones]> = {
  running: ['Running', LoaderCircle, 'active'],
  checking: ['Checking', LoaderCircle, 'active'],
  stopping: ['Stopping', LoaderCircle, 'warn'],
  waiting: ['Waiting', CircleHelp, 'warn'],
  held: ['Held', Clock, 'warn'],
  paused: ['Paused', CirclePause, 'idle'],
  complete: ['Complete', CircleCheck, 'good'],
  incomplete: ['Incomplete', CircleAlert, 'bad'],
  stopped: ['Stopped', CircleStop, 'idle'],
  open: ['Open', Circle, 'idle'],
  blocked: ['Blocked', CircleDashed, 'idle'],
  done: ['Done', CircleCheck, 'good'],
  failed: ['Failed', CircleX, 'bad'],
  skipped: ['Skipped', CircleSlash, 'idle'],
  landed: ['Landed', CircleCheck, 'good'],
  kept: ['Kept', Archive, 'idle'],
  red: ['Checks failed', CircleX, 'bad'],
  'no-change': ['No change', CircleMinus, 'idle'],
  reported: ['Reported', FileText, 'idle'],
  asked: ['Asked', CircleHelp, 'warn'],
  'timed-out': ['Timed out', TimerOff, 'bad'],
  crashed: ['Crashed', CircleAlert, 'bad'],
  interrupted: ['Interrupted', CircleStop, 'idle'],
  verified: ['Verified', ShieldCheck, 'good'],
  unverified: ['Unverified', ShieldAlert, 'warn'],
  unchecked: ['Unchecked', Shield, 'idle'],
  passed: ['Passed', CircleCheck, 'good'],
  'could-not-run': ['Could not run', TriangleAlert, 'warn'],
  absent: ['Absent', CircleDashed, 'idle'],
  ok: ['OK', CircleCheck, 'good'],
  warn: ['Warning', TriangleAlert, 'warn'],
  fail: ['Failed', CircleX, 'bad'],
  pending: ['Pending', Circle, 'idle'],
  in_progress: ['In progress', CircleDot, 'active'],
  completed: ['Done', CircleCheck, 'good'],
  approved: ['Approved', CircleDot, 'active'],
  rejected: ['Rejected', CircleSlash, 'idle'],
  applied: ['Applied', CircleCheck, 'good'],
};

export function wordOf(status: StatusName): string {
  return statuses[status][0];
}

/** The text colour's class. */
export function toneOf(status: StatusName): string {
  return tones[statuses[status][2]];
}

/** `bare` keeps the word for screen readers and the tooltip alone. */
export function Status({
  status,
  bare,
  pill,
  className,
}: {
  status: StatusName;
  bare?: boolean;
  pill?: boolean;
  className?: string;
}): ReactNode {
  const [word, Icon] = statuses[status];
  return (
    <span
      title={bare ? word : undefined}
      className={clsx(
        'relative inline-flex min-h-lh shrink-0 items-center gap-1.5 font-medium whitespace-nowrap',
        pill && 'rounded-full border border-current/25 bg-current/5 py-0.5 pr-2.5 pl-2',
        toneOf(status),
        className,
      )}
    >
      <Icon className={clsx(Icon === LoaderCircle && 'motion-safe:animate-spin')} />
      <span className={clsx(bare && 'sr-only')}>{word}</span>
    </span>
  );
}
