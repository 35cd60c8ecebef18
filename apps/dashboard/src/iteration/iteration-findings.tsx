import type { IterationDetail, Verdict } from '@ralphd/contracts';
import { Shield } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Facts, Panel } from '../kit/panel.tsx';
import { Empty } from '../kit/states.tsx';
import { Status } from '../kit/status.tsx';
import { ActivityTimes } from '../progress/activity-times.tsx';
import { CheckList } from '../progress/check-list.tsx';
import { TodoList } from '../progress/todo-list.tsx';
import { addresses } from '../shell/addresses.ts';
import { Markdown } from '../text/markdown.tsx';
import { Output } from '../text/output.tsx';

export function IterationChecks({
  iteration: { loopId, checks, verdict, endedAt },
}: {
  iteration: IterationDetail;
}): ReactNode {
  return (
    <>
      {verdict && <VerdictPanel verdict={verdict} />}
      <Panel title="Checks">
        <CheckList loopId={loopId} checks={checks} opensFailures />
        {checks.length === 0 && (
          <Empty
            icon={Shield}
            title={endedAt === null ? 'No check has finished yet' : 'No check ran on this iteration'}
          />
        )}
      </Panel>
    </>
  );
}

function VerdictPanel({ verdict }: { verdict: Verdict }): ReactNode {
  return (
    <Panel
      title="Reviewer's verdict"
      padded
      actions={<Status status={verdict.approved ? 'approved' : 'rejected'} className="pr-2" />}
    >
      {verdict.reason && <Markdown text={verdict.reason} />}
      <ul className="grid gap-2 empty:hidden">
        {verdict.criteria.map(({ criterion, met, reason }) => (
          <li key={criterion} className="flex items-start gap-3">
            <Status status={met ? 'passed' : 'failed'} className="w-18" />
            <p>
              {criterion}
              <span className="block text-muted">{reason}</span>
            </p>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

export function IterationDetails({ iteration }: { iteration: IterationDetail }): ReactNode {
  const { tokens, taskId, commit, logFile } = iteration;
  const reported = Object.values(tokens).some(Boolean);
  const count = (value: number): string => (reported ? value.toLocaleString() : 'unknown');
  return (
    <>
      {iteration.summary && (
        <Panel title="Summary" padded>
          <Markdown text={iteration.summary} />
        </Panel>
      )}
      <div className="grid gap-4 lg:grid-cols-3">
        <Panel title="Time per activity" padded>
          <ActivityTimes times={iteration.timeByActivity} />
        </Panel>
        <Panel title="Tokens" padded>
          <Facts
            facts={{
              Input: count(tokens.input),
              Output: count(tokens.output),
              'Cache read': count(tokens.cacheRead),
              'Cache write': count(tokens.cacheWrite),
            }}
          />
        </Panel>
        <Panel title="Where it ran" padded>
          <Facts
            facts={{
              Task: taskId && (
                <Link href={addresses.task(iteration.loopId, taskId)} className="link">
                  {taskId}
                </Link>
              ),
              Lane: iteration.lane,
              Commit: commit && <code className="text-xs">{commit.slice(0, 12)}</code>,
              Log: logFile && <code className="text-xs">{logFile}</code>,
            }}
          />
        </Panel>
      </div>
      {iteration.todos.length > 0 && (
        <Panel title="Agent's todo list" padded>
          <TodoList todos={iteration.todos} />
        </Panel>
      )}
      {iteration.stderr && (
        <Panel title="Standard error" padded>
          <Output label="The agent's standard error" text={iteration.stderr} />
        </Panel>
      )}
    </>
  );
}
