import type { Screenshot } from '@ralphd/contracts';
import { Image } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { useRead } from '../daemon/queries.ts';
import { Button } from '../kit/button.tsx';
import { When } from '../kit/clock.tsx';
import { Dialog } from '../kit/dialog.tsx';
import { Panel, Tag } from '../kit/panel.tsx';
import { Empty, Loaded } from '../kit/states.tsx';
import { addresses, useParameter } from '../shell/addresses.ts';
import { Picture } from './picture.tsx';

const groupsAtOnce = 10;

/** By task, newest first. */
function grouped(screenshots: Screenshot[]): [key: string, Screenshot[]][] {
  const groups = new Map<string, Screenshot[]>();
  for (const screenshot of screenshots.toReversed()) {
    const key = screenshot.taskId ?? `iteration ${screenshot.iterationId}`;
    groups.set(key, [...(groups.get(key) ?? []), screenshot]);
  }
  return [...groups];
}

export function Gallery({ loopId }: { loopId: string }): ReactNode {
  const query = useRead('listScreenshots', { loopId });
  const [shown, setShown] = useState(groupsAtOnce);
  const groups = grouped(query.data ?? []);
  if (groups.length === 0) {
    return (
      <Panel title="Screenshots">
        <Loaded query={query}>
          {() => (
            <Empty icon={Image} title="No screenshots yet">
              Where a project has a dev server, ralphd opens its pages after the checks and keeps what it sees. It also
              collects the agent's own screenshots.
            </Empty>
          )}
        </Loaded>
      </Panel>
    );
  }
  return (
    <>
      {groups.slice(0, shown).map(([key, screenshots]) => (
        <Panel key={key} title={screenshots[0]?.title || 'Before the loop'} padded>
          <ScreenshotGrid screenshots={screenshots} />
        </Panel>
      ))}
      {groups.length > shown && <Button onClick={() => setShown(shown + groupsAtOnce)}>Show older</Button>}
    </>
  );
}

export function ScreenshotGrid({ screenshots }: { screenshots: Screenshot[] }): ReactNode {
  const [openId, open] = useParameter('screenshot');
  const opened = screenshots.find(({ id }) => String(id) === openId);
  return (
    <ul className="grid gap-4 sm:grid-cols-2">
      {screenshots.map((screenshot) => (
        <li key={screenshot.id} className={screenshot.beforeId === null ? undefined : 'sm:col-span-2'}>
          <button
            type="button"
            title="Enlarge"
            className="grid w-full gap-2 text-left"
            onClick={() => open(String(screenshot.id))}
          >
            <Comparison screenshot={screenshot} className="aspect-16/10 w-full object-cover object-top" />
            <span className="flex items-center gap-2 text-xs text-muted">
              <code className="truncate text-ink">{screenshot.label}</code>
              {screenshot.source === 'agent' && <Tag>by the agent</Tag>}
              <When at={screenshot.createdAt} />
            </span>
          </button>
        </li>
      ))}
      {opened && (
        <Dialog wide title={opened.label} description={opened.title} onClose={() => open('')}>
          <Comparison screenshot={opened} className="w-full" />
          {opened.iterationId !== null && (
            <Link href={addresses.iteration(opened.iterationId)} className="link justify-self-start">
              Open its iteration
            </Link>
          )}
        </Dialog>
      )}
    </ul>
  );
}

function Comparison({
  screenshot: { id, beforeId, label },
  className,
}: {
  screenshot: Screenshot;
  className: string;
}): ReactNode {
  const sides = beforeId === null ? { '': id } : { Before: beforeId, After: id };
  return (
    <span className="grid auto-cols-fr items-start gap-4 sm:grid-flow-col">
      {Object.entries(sides).map(([side, screenshotId]) => (
        <span key={side} className="block overflow-clip rounded-md border">
          {side && <span className="block border-b bg-subtle px-3 py-1 text-xs font-medium">{side}</span>}
          <Picture screenshotId={screenshotId} alt={`${side} ${label}`.trim()} className={className} />
        </span>
      ))}
    </span>
  );
}
