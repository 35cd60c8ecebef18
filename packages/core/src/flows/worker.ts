import type { Verdict } from '@ralphd/contracts';
import { readVerdict } from '../signals/index.ts';
import type { Action } from '../strategy.ts';
import { bullets, shorten } from '../text.ts';
import type { AgentReport, TaskState } from '../work.ts';
import { ask, remember } from './steps.ts';

// What the flows share about an agent's report.

/** Whether the saved work is anything that a claim could rest on. */
export function isBuilt({ changed, onlyNotes }: AgentReport): boolean {
  return changed && !onlyNotes;
}

export function takeHandover(task: TaskState, report: AgentReport): Action {
  const { summary, todos, claim, nearMiss, cutShort, denials, changed } = report;
  return remember(task, {
    note: summary || task.memory.note,
    todos: todos.length > 0 ? todos : task.memory.todos,
    claimed: claim,
    nearMiss,
    denied: denials.length > 0 && !changed,
    feedback: cutShort ? `${cutShort.reason} Its work is saved: go on from there.` : undefined,
    answer: cutShort ? task.memory.answer : undefined,
  });
}

/** An agent that got nowhere may be asking without the signal, or be stuck on its own permissions. */
export function unspokenQuestion(task: TaskState, report: AgentReport): Action | null {
  if (isBuilt(report) || report.claim || report.cutShort) return null;
  if (report.denials.length > 0 && task.memory.denied) {
    const question = `The agent's own permissions keep refusing: ${shorten(report.denials.join(', '), 300)}. What should it do?`;
    return ask(task, { kind: 'blocked', question });
  }
  if (report.trailingQuestion === null) return null;
  return ask(task, { kind: 'question', question: report.trailingQuestion, context: report.summary });
}

/** A missing verdict is never approval. */
export function takeVerdict(
  task: TaskState,
  report: AgentReport,
): { approved: boolean; objections: string; stored: Action } {
  const verdict: Verdict = (report.cutShort ? null : readVerdict(report.finalText, task.spec.criteria)) ?? {
    approved: false,
    criteria: [],
    reason: 'The reviewer gave no verdict.',
  };
  const unmet = verdict.criteria.filter(({ met }) => !met).map(({ criterion, reason }) => `${criterion}: ${reason}`);
  const summary = `The reviewer ${verdict.approved ? 'approved' : 'did not approve'}. ${verdict.reason}`.trim();
  return {
    approved: verdict.approved,
    objections: shorten(`${verdict.reason}\n${bullets(unmet)}`.trim(), 2000),
    stored: { type: 'annotate', iterationId: report.iterationId, verdict, summary },
  };
}
