import type { LoopDetail } from '@ralphd/contracts';
import { ArrowUpRight, MessageSquareDashed } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../daemon/queries.ts';
import { ButtonLink } from '../kit/button.tsx';
import { Panel } from '../kit/panel.tsx';
import { Empty, Loaded } from '../kit/states.tsx';
import { IterationList } from '../progress/iteration-list.tsx';
import { LaneLine } from '../progress/lane-line.tsx';
import { addresses, useParameter } from '../shell/addresses.ts';
import { Transcript } from '../transcript/transcript.tsx';

export function Overview({ loop }: { loop: LoopDetail }): ReactNode {
  const latest = useRead('listIterations', { loopId: loop.id, limit: 6 });
  const [chosenLane, chooseLane] = useParameter('lane');
  const watched =
    loop.lanes.find(({ lane }) => String(lane) === chosenLane) ?? loop.lanes.find((lane) => lane.iterationId !== null);
  const iterationId = watched?.iterationId ?? latest.data?.[0]?.id;
  const number = latest.data?.find((iteration) => iteration.id === iterationId)?.number;

  return (
    <>
      {loop.lanes.length > 0 && (
        <ul aria-label="Lanes" className="divide-y overflow-clip rounded-lg border bg-surface">
          {loop.lanes.map((lane) => (
            <li key={lane.lane}>
              <button
                type="button"
                aria-pressed={lane === watched}
                onClick={() => chooseLane(String(lane.lane))}
                className="block w-full px-4 py-2.5 text-left -outline-offset-2 hover:bg-subtle/60 aria-pressed:shadow-[inset_2px_0_var(--color-accent)]"
              >
                <LaneLine lane={lane} />
              </button>
            </li>
          ))}
        </ul>
      )}
      {iterationId === undefined ? (
        <Panel title="Transcript">
          <Loaded query={latest}>
            {() => <Empty icon={MessageSquareDashed} title="No iteration has started yet" />}
          </Loaded>
        </Panel>
      ) : (
        <Transcript
          key={iterationId}
          iterationId={iterationId}
          className="h-[max(20rem,46vh)]"
          actions={
            <ButtonLink look="quiet" icon={ArrowUpRight} href={addresses.iteration(iterationId)}>
              <span className="max-sm:sr-only">Open iteration {number}</span>
            </ButtonLink>
          }
        />
      )}
      {!!latest.data?.length && (
        <Panel title="Latest iterations">
          <IterationList iterations={latest.data} />
        </Panel>
      )}
    </>
  );
}
