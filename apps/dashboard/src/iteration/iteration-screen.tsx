'use client';
import type { IterationDetail } from '@ralphd/contracts';
import { ChevronLeft, ChevronRight, FileDiff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../daemon/queries.ts';
import { DiffView } from '../diff/diff-view.tsx';
import { ButtonLink } from '../kit/button.tsx';
import { Elapsed } from '../kit/clock.tsx';
import { CopyButton } from '../kit/command.tsx';
import { Figure, Figures, Panel } from '../kit/panel.tsx';
import { ScrollArea } from '../kit/scroll-area.tsx';
import { Empty, Loaded } from '../kit/states.tsx';
import { Status, wordOf } from '../kit/status.tsx';
import { Tabs } from '../kit/tabs.tsx';
import { ScreenshotGrid } from '../screenshots/gallery.tsx';
import { addresses, useParameter } from '../shell/addresses.ts';
import { Page, PageOf } from '../shell/page.tsx';
import { formatCost, formatCount, formatMoment, gistOf } from '../text/format.ts';
import { Transcript } from '../transcript/transcript.tsx';
import { IterationChecks, IterationDetails } from './iteration-findings.tsx';

const paneHeight = 'lg:h-[max(24rem,calc(100dvh-24.5rem))]';

export function IterationScreen(): ReactNode {
  const [id] = useParameter('id');
  const query = useRead('getIteration', /^\d+$/.test(id) ? { iterationId: Number(id) } : null);
  return (
    <PageOf wide noun="Iteration" query={query}>
      {(iteration) => <IterationPage key={iteration.id} iteration={iteration} />}
    </PageOf>
  );
}

function IterationPage({ iteration }: { iteration: IterationDetail }): ReactNode {
  const { id, loopId, number, screenshots, prompt } = iteration;
  const work = (
    <div className="grid gap-4 lg:grid-cols-2">
      <Transcript iterationId={id} className={`h-80 ${paneHeight}`} />
      <DiffPanel iteration={iteration} />
    </div>
  );
  const exactPrompt = (
    <Panel title="The exact prompt" padded actions={<CopyButton text={prompt} label="Copy the prompt" />}>
      <pre className="text-xs/5 whitespace-pre-wrap">{prompt}</pre>
    </Panel>
  );
  return (
    <Page
      wide
      title={`#${number} ${iteration.title}`}
      parents={[{ href: addresses.loop(loopId), label: iteration.loopName }]}
      status={<Status status={iteration.result} pill />}
      detail={iteration.summary && <p className="truncate">{gistOf(iteration.summary)}</p>}
      actions={
        <>
          <Neighbour loopId={loopId} number={number - 1} side="Previous" />
          <Neighbour loopId={loopId} number={number + 1} side="Next" />
        </>
      }
    >
      <IterationFigures iteration={iteration} />
      <Tabs
        label="Iteration"
        tabs={[
          { id: 'work', label: 'Work', content: work },
          {
            id: 'checks',
            label: 'Checks',
            count: iteration.checks.length,
            content: <IterationChecks iteration={iteration} />,
          },
          { id: 'prompt', label: 'Prompt', content: exactPrompt },
          screenshots.length > 0 && {
            id: 'screenshots',
            label: 'Screenshots',
            count: screenshots.length,
            content: <ScreenshotGrid screenshots={screenshots} />,
          },
          { id: 'details', label: 'Details', content: <IterationDetails iteration={iteration} /> },
        ]}
      />
    </Page>
  );
}

function Neighbour({ loopId, number, side }: { loopId: string; number: number; side: 'Previous' | 'Next' }): ReactNode {
  const neighbour = useRead('listIterations', number > 0 ? { loopId, number } : null).data?.[0];
  if (!neighbour) return null;
  return (
    <ButtonLink href={addresses.iteration(neighbour.id)}>
      {side === 'Previous' && <ChevronLeft />}
      {side}
      {side === 'Next' && <ChevronRight />}
    </ButtonLink>
  );
}

function IterationFigures({ iteration }: { iteration: IterationDetail }): ReactNode {
  const { checks, tokens, verification } = iteration;
  const failing = checks.filter((check) => check.status === 'failed' || check.status === 'could-not-run');
  const passed = checks.filter((check) => check.status === 'passed').length;
  const total = tokens.input + tokens.output + tokens.cacheRead + tokens.cacheWrite;
  return (
    <Figures>
      <Figure
        label="Checks"
        note={
          failing.length > 0 ? (
            <span className="text-bad">
              {failing.map((check) => `${check.name} ${wordOf(check.status).toLowerCase()}`).join(', ')}
            </span>
          ) : (
            verification && <Status status={verification} />
          )
        }
      >
        {checks.length > 0 ? `${passed} of ${checks.length} passed` : 'None ran'}
      </Figure>
      <Figure label="Time" note={formatMoment(iteration.startedAt)}>
        <Elapsed from={iteration.startedAt} to={iteration.endedAt} />
      </Figure>
      <Figure label="Cost" note={total > 0 && `${formatCount(total)} tokens`}>
        {formatCost(iteration.costUsd, iteration.costEstimated)}
      </Figure>
      <Figure label="Agent" note={[iteration.role, iteration.model].filter(Boolean).join(' · ')}>
        {iteration.agent}
      </Figure>
    </Figures>
  );
}

function DiffPanel({ iteration }: { iteration: IterationDetail }): ReactNode {
  const working = iteration.result === 'running';
  const query = useRead('getIterationDiff', working ? null : { iterationId: iteration.id });
  const files = query.data?.files.length || undefined;
  return (
    <Panel
      title="Diff"
      count={files}
      actions={files && <span className="pr-2 text-xs text-muted">Choose a line's number to comment</span>}
    >
      <ScrollArea label="Changed files" className={paneHeight}>
        {working ? (
          <Empty icon={FileDiff} title="The diff comes when the agent ends" />
        ) : (
          <Loaded query={query}>
            {(diff) => (
              <DiffView diff={diff} comments={{ loopId: iteration.loopId, iterationNumber: iteration.number }} />
            )}
          </Loaded>
        )}
      </ScrollArea>
    </Panel>
  );
}
