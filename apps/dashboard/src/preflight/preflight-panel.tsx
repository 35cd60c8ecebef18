import type { LoopRequest, PreflightItem } from '@ralphd/contracts';
import { RefreshCw, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { queries, refresh, useAction, useRead } from '../daemon/queries.ts';
import { Button } from '../kit/button.tsx';
import { CopyButton } from '../kit/command.tsx';
import { Panel } from '../kit/panel.tsx';
import { Failure, Loading } from '../kit/states.tsx';
import { Status } from '../kit/status.tsx';
import { plural } from '../text/format.ts';
import { Sentence } from '../text/sentence.tsx';

const worstFirst: PreflightItem['status'][] = ['fail', 'warn', 'ok'];

export function PreflightPanel({ request, projectId }: { request: LoopRequest; projectId: string }): ReactNode {
  const preflight = useRead('runPreflight', request, { keep: true });
  const fix = useAction('runPreflight', { onDone: (items) => queries.setQueryData(['runPreflight', request], items) });
  const items = worstFirst.flatMap((status) => preflight.data?.filter((item) => item.status === status) ?? []);
  const failures = items.filter((item) => item.status === 'fail').length;

  return (
    <Panel
      title="Preflight"
      actions={
        <>
          {items.some((item) => item.fixable && item.status !== 'ok') && (
            <Button icon={Wrench} busy={fix.isPending} onClick={() => fix.mutate({ ...request, fix: true })}>
              Fix
            </Button>
          )}
          <Button look="quiet" icon={RefreshCw} busy={preflight.isFetching} onClick={() => preflight.refetch()}>
            Recheck
          </Button>
        </>
      }
    >
      {preflight.isPending && <Loading />}
      {preflight.error && (
        <div className="p-3">
          <Failure error={preflight.error} />
        </div>
      )}
      {preflight.isSuccess && (
        <div aria-busy={preflight.isFetching}>
          <p
            role="status"
            className={`border-b px-4 py-2 font-medium ${failures > 0 ? 'bg-bad/5 text-bad' : 'bg-good/5 text-good'}`}
          >
            {failures > 0 ? `${plural(failures, 'item stops', 'items stop')} a loop from starting` : 'Ready to start'}
          </p>
          <ul className="grid gap-2.5 px-4 py-3">
            {items.map((item) => (
              <Item key={`${item.name} ${item.grant?.key}`} item={item} projectId={projectId} />
            ))}
          </ul>
        </div>
      )}
    </Panel>
  );
}

function Item({
  item: { name, status, detail, fix, grant },
  projectId,
}: {
  item: PreflightItem;
  projectId: string;
}): ReactNode {
  const approve = useAction('approveGrant', { onDone: () => refresh('runPreflight') });
  return (
    <li className="flex items-start gap-2">
      <Status status={status} bare />
      <div className="grid flex-1 gap-1.5">
        <p>
          <span className="mr-1 font-medium">
            <Sentence text={name} />
          </span>{' '}
          <span className="text-muted">
            <Sentence text={detail} />
          </span>
        </p>
        {grant && grant.title !== name && (
          <p className="font-medium">
            <Sentence text={grant.title} />
          </p>
        )}
        {grant && !detail.includes(grant.reach) && (
          <p>
            <Sentence text={grant.reach} />
          </p>
        )}
        {!grant && fix && status !== 'ok' && (
          <div className="flex items-start rounded-md bg-subtle">
            <p className="flex-1 px-3 py-2 text-xs whitespace-pre-wrap">
              <Sentence text={fix} />
            </p>
            <CopyButton text={/`([^`]+)`/.exec(fix)?.[1] ?? fix} label={`Copy the fix for ${name}`} />
          </div>
        )}
      </div>
      {grant && (
        <Button
          aria-label={`Approve ${grant.title}`}
          busy={approve.isPending}
          onClick={() => approve.mutate({ projectId, grant })}
        >
          Approve
        </Button>
      )}
    </li>
  );
}
