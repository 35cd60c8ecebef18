import type { Hold, Inbox, RefusedHost } from '@ralphd/contracts';
import { CircleCheck, Clock, ShieldBan } from 'lucide-react';
import type { ReactNode } from 'react';
import { announce, useAction, useRead } from '../daemon/queries.ts';
import { When } from '../kit/clock.tsx';
import { Panel } from '../kit/panel.tsx';
import { Loaded } from '../kit/states.tsx';
import { useParameter } from '../shell/addresses.ts';
import { Markdown } from '../text/markdown.tsx';
import { useInboxCount } from './inbox-count.ts';
import { judgmentItem } from './judgment-card.tsx';
import { Card, KeyedButton, type KeyedItem, KeyedList, MoveHint } from './keyed-list.tsx';
import { proposalItem } from './proposal-card.tsx';

/** The rest are a click away on their project's page, and come up as these are decided. */
const mostProposals = 5;

/** What stops work comes before what merely suggests some. */
function itemsOf({ judgments, holds, refusedHosts, proposals }: Inbox): KeyedItem[] {
  return [
    ...judgments.map(judgmentItem),
    ...holds.map((hold) => ({ key: `hold-${hold.id}`, content: <HoldCard hold={hold} /> })),
    ...refusedHosts.map((host) => ({ key: `host-${host.id}`, content: <HostCard refused={host} /> })),
    ...proposals.slice(0, mostProposals).map(proposalItem),
  ];
}

export function InboxPanel(): ReactNode {
  const inbox = useRead('getInbox', {});
  const count = useInboxCount();
  const [judgment] = useParameter('judgment');
  return (
    <Panel title="Inbox" count={count || undefined} actions={count > 1 && <MoveHint />}>
      <Loaded query={inbox}>
        {(waiting) =>
          count === 0 ? (
            <p className="flex items-center gap-2 px-4 py-3.5 text-muted">
              <CircleCheck className="text-good" /> Nothing needs you.
            </p>
          ) : (
            <>
              <KeyedList items={itemsOf(waiting)} initialKey={judgment ? `judgment-${judgment}` : undefined} />
              {waiting.proposals.length > mostProposals && (
                <p className="border-t px-4 py-2.5 text-muted">
                  {waiting.proposals.length - mostProposals} more to come as you decide these.
                </p>
              )}
            </>
          )
        }
      </Loaded>
    </Panel>
  );
}

function HoldCard({ hold }: { hold: Hold }): ReactNode {
  const release = useAction('releaseHold', { onDone: announce });
  const actions = (
    <KeyedButton hotkey="a" busy={release.isPending} onClick={() => release.mutate({ holdId: hold.id })}>
      Try again now
    </KeyedButton>
  );
  return (
    <Card
      icon={Clock}
      kind="Hold"
      urgent
      origin={`${hold.agent} · ${hold.kind.replace('-', ' ')}`}
      at={hold.createdAt}
      title={hold.message}
      actions={actions}
    >
      <div className="flex flex-wrap items-baseline gap-x-2">
        <Markdown text={hold.fix} />
        {hold.until !== null && (
          <span className="text-muted">
            ralphd tries by itself <When at={hold.until} />.
          </span>
        )}
      </div>
    </Card>
  );
}

function HostCard({ refused }: { refused: RefusedHost }): ReactNode {
  const decide = useAction('decideHost', { onDone: announce });
  const actions = (
    <>
      <KeyedButton
        hotkey="a"
        disabled={decide.isPending}
        onClick={() => decide.mutate({ hostId: refused.id, allow: true })}
      >
        Allow
      </KeyedButton>
      <KeyedButton
        hotkey="x"
        disabled={decide.isPending}
        onClick={() => decide.mutate({ hostId: refused.id, allow: false })}
      >
        Dismiss
      </KeyedButton>
    </>
  );
  return (
    <Card
      icon={ShieldBan}
      kind="Refused host"
      urgent
      origin={refused.projectName}
      at={refused.createdAt}
      title={refused.host}
      actions={actions}
    >
      <p className="text-muted">Allow it, and this project's agents can send it anything that they can read.</p>
    </Card>
  );
}
