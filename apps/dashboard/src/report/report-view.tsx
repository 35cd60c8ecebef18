import type { Report } from '@ralphd/contracts';
import { Download } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { download } from '../daemon/downloads.ts';
import { useRead } from '../daemon/queries.ts';
import { Button } from '../kit/button.tsx';
import { When } from '../kit/clock.tsx';
import { deferred } from '../kit/deferred.tsx';
import { Select } from '../kit/fields.tsx';
import { Figure, Figures, Panel, Tag } from '../kit/panel.tsx';
import { Loaded } from '../kit/states.tsx';
import { Status } from '../kit/status.tsx';
import { addresses, useParameter } from '../shell/addresses.ts';
import { formatCost, formatDuration, plural } from '../text/format.ts';

const ReportCharts = deferred(async () => (await import('./report-charts.tsx')).ReportCharts);

const periods = Object.entries({
  '12h': 'The last 12 hours',
  '24h': 'The last day',
  '7d': 'The last week',
  '30d': 'The last 30 days',
});

export function ReportView({ projectId }: { projectId: string }): ReactNode {
  const [since, setSince] = useParameter('since', '7d');
  const query = useRead('getReport', { projectId, since }, { keep: true });
  return (
    <>
      <div className="flex justify-between gap-2">
        <Select
          aria-label="Period"
          options={periods}
          value={since}
          onChange={(event) => setSince(event.target.value)}
        />
        <Button
          icon={Download}
          disabled={!query.data}
          onClick={() => download(Promise.resolve(new Response(query.data?.markdown)), 'report.md')}
        >
          Markdown
        </Button>
      </div>
      <Loaded query={query}>{(report) => <ReportBody report={report} />}</Loaded>
    </>
  );
}

function ReportBody({ report }: { report: Report }): ReactNode {
  return (
    <>
      <Figures>
        <Figure label="Landings" note={`in ${plural(report.iterations, 'iteration')}`}>
          {report.landings.toLocaleString()}
        </Figure>
        <Figure label="First-try rate" note="of finished tasks">
          {report.firstTryRate === null ? 'unknown' : `${Math.round(report.firstTryRate * 100)}%`}
        </Figure>
        <Figure
          label="Cost"
          note={report.costPerLandingUsd !== null && `${formatCost(report.costPerLandingUsd)} per landing`}
        >
          {formatCost(report.costUsd)}
        </Figure>
        <Figure label="Waiting on people" note={plural(report.openJudgments, 'open judgment')}>
          {formatDuration(report.waitingOnPeopleMs)}
        </Figure>
      </Figures>
      {report.iterations > 0 && <ReportCharts report={report} />}
      <div className="grid gap-4 sm:grid-cols-2">
        <Listing
          title="Recurring failures"
          empty="No failure has recurred."
          items={report.recurringFailures}
          keyOf={({ cause }) => cause}
        >
          {({ cause, count }) => (
            <>
              <span className="line-clamp-2 flex-1">{cause}</span>
              <Tag>{plural(count, 'time')}</Tag>
            </>
          )}
        </Listing>
        <Listing
          title="Open proposals"
          empty="No proposal is open."
          items={report.openProposals}
          keyOf={({ id }) => id}
        >
          {({ title, status }) => (
            <>
              <span className="flex-1">{title}</span>
              <Status status={status} className="text-xs" />
            </>
          )}
        </Listing>
      </div>
      <Listing
        title="What landed"
        empty="Nothing landed in this period."
        items={report.landed}
        keyOf={({ commit }) => commit}
      >
        {(landing) => (
          <>
            <Status status={landing.verification} className="w-24" />
            <Link href={addresses.iteration(landing.iterationId)} className="flex-1 truncate hover:underline">
              {landing.title}
            </Link>
            <span className="truncate text-xs text-muted max-sm:hidden">{landing.loopName}</span>
            <code className="shrink-0 text-xs text-muted max-sm:hidden">{landing.commit.slice(0, 7)}</code>
            <span className="w-14 shrink-0 text-right text-xs text-muted">
              <When at={landing.at} />
            </span>
          </>
        )}
      </Listing>
    </>
  );
}

function Listing<Item>(props: {
  title: string;
  empty: string;
  items: Item[];
  keyOf: (item: Item) => string | number;
  children: (item: Item) => ReactNode;
}): ReactNode {
  return (
    <Panel title={props.title}>
      <ul className="divide-y">
        {props.items.length === 0 && <li className="px-4 py-2.5 text-muted">{props.empty}</li>}
        {props.items.map((item) => (
          <li key={props.keyOf(item)} className="flex items-center gap-3 px-4 py-2.5">
            {props.children(item)}
          </li>
        ))}
      </ul>
    </Panel>
  );
}
