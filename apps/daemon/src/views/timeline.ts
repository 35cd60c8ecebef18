import type { TimelineItem } from '@ralphd/contracts';
import { firstLine } from '@ralphd/core';
import type { Store, TaskRow } from '../store/index.ts';

const mostIterations = 1000;

function groupOf({ id, shown, title }: Pick<TaskRow, 'id' | 'shown' | 'title'>): string {
  return shown ? `${id}: ${title}` : title;
}

export function timelineOf(store: Store, loopId: string): TimelineItem[] {
  const roles = store.iterations.list({ loopId, limit: mostIterations }).map(
    ({ id, taskId, taskShown, title, role, summary, verdict, result, startedAt, endedAt }): TimelineItem => ({
      kind: role === 'director' ? 'decision' : 'role',
      group: groupOf({ id: taskId, shown: taskShown, title }),
      label: role,
      text: firstLine(
        verdict ? `${verdict.approved ? 'Approved' : 'Rejected'}: ${verdict.reason}` : summary || result,
        300,
      ),
      iterationId: id,
      startedAt,
      endedAt,
    }),
  );
  const judgments = store.judgments.list({ loopId, all: true }).map(
    ({ taskId, kind, question, answer, iterationId, createdAt, answeredAt }): TimelineItem => ({
      kind: 'judgment',
      group: groupOf(store.tasks.find(loopId, taskId) ?? { id: taskId, shown: false, title: taskId }),
      label: kind,
      text: `${firstLine(question, 200)}${answer === null ? '' : ` Answer: ${firstLine(answer, 100)}`}`,
      iterationId,
      startedAt: createdAt,
      endedAt: answeredAt,
    }),
  );
  return [...roles.reverse(), ...judgments].sort((a, b) => a.startedAt - b.startedAt);
}
