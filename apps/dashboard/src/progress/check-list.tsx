import type { CheckResult } from '@ralphd/contracts';
import { useQuery } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { client } from '../daemon/client.ts';
import { download } from '../daemon/downloads.ts';
import { Button } from '../kit/button.tsx';
import { Fold, Tag } from '../kit/panel.tsx';
import { Loaded } from '../kit/states.tsx';
import { Status } from '../kit/status.tsx';
import { formatDuration } from '../text/format.ts';
import { Output } from '../text/output.tsx';

const marks = {
  flaky: 'It failed, then passed on the same tree.',
  tolerated: "It was red before the loop began and has no new failure, so it doesn't block.",
  cached: "The same tree passed before, so it didn't run again.",
};

export function CheckList({
  loopId,
  checks,
  opensFailures,
}: {
  loopId: string;
  checks: CheckResult[];
  opensFailures?: boolean;
}): ReactNode {
  return (
    <ul className="divide-y">
      {checks.map((check) => {
        const marked = Object.entries(marks).filter(([mark]) => check[mark as keyof typeof marks]);
        const summary = (
          <>
            <span className="truncate font-medium">{check.name}</span>
            {marked.map(([mark]) => (
              <Tag key={mark}>{mark}</Tag>
            ))}
            <span className="ml-auto shrink-0 text-xs text-muted tabular-nums">
              {check.durationMs > 0 && formatDuration(check.durationMs)}
            </span>
            <Status status={check.status} />
          </>
        );
        return (
          <li key={`${check.name} ${check.command}`}>
            <Fold
              summary={summary}
              startsOpen={opensFailures && check.status === 'failed'}
              className="py-2 pr-3 pl-4 hover:bg-subtle/60"
            >
              <div className="grid gap-2 px-4 pt-1 pb-3">
                <code className="text-xs text-muted">$ {check.command}</code>
                {marked.map(([mark, meaning]) => (
                  <p key={mark}>{meaning}</p>
                ))}
                {check.failingTests.length > 0 && (
                  <p className="line-clamp-6">Failing: {check.failingTests.join(', ')}</p>
                )}
                {check.excerpt && <Output label={`Excerpt of ${check.name}`} text={check.excerpt} />}
                {check.logId && (
                  <Fold summary="Whole output" startsOpen={!check.excerpt} className="text-muted">
                    <CheckLog loopId={loopId} logId={check.logId} name={check.name} />
                  </Fold>
                )}
              </div>
            </Fold>
          </li>
        );
      })}
    </ul>
  );
}

const mostBytesShown = 90_000;

function CheckLog({ loopId, logId, name }: { loopId: string; logId: string; name: string }): ReactNode {
  const log = useQuery({
    queryKey: ['readCheckLog', { loopId, logId }],
    async queryFn({ signal }) {
      const whole = await (await client.readCheckLog({ loopId, logId }, signal)).blob();
      return { end: await whole.slice(-mostBytesShown).text(), isCut: whole.size > mostBytesShown };
    },
  });
  return (
    <Loaded query={log}>
      {({ end, isCut }) => (
        <div className="grid justify-items-start gap-2">
          <Output label={`Output of ${name}`} text={end || 'It printed nothing.'} className="max-h-96 w-full" />
          {isCut && (
            <Button icon={Download} onClick={() => download(client.readCheckLog({ loopId, logId }), `${logId}.log`)}>
              This is its end: download all of it
            </Button>
          )}
        </div>
      )}
    </Loaded>
  );
}
