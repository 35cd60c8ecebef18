import { Tabs as Primitive } from 'radix-ui';
import type { ReactNode } from 'react';
import { useParameter } from '../shell/addresses.ts';

export interface Tab {
  id: string;
  label: string;
  count?: number;
  content: ReactNode;
}

/** On a phone the row of tabs scrolls. `scrollIntoView` would move the page too. */
function bringIntoView(tab: HTMLElement | null): void {
  const row = tab?.parentElement;
  row?.scrollTo({ left: (tab?.offsetLeft ?? 0) - row.clientWidth / 3 });
}

/** The open tab is the address's `tab`. A false entry is a tab that doesn't apply. */
export function Tabs({ label, tabs }: { label: string; tabs: (Tab | false)[] }): ReactNode {
  const shown = tabs.filter((tab) => tab !== false);
  const [asked, setTab] = useParameter('tab', shown[0]?.id);
  const open = shown.find((tab) => tab.id === asked) ?? shown[0];
  return (
    <Primitive.Root value={open?.id} onValueChange={setTab}>
      <Primitive.List
        aria-label={label}
        className="relative mb-4 flex gap-x-4 overflow-x-auto [scrollbar-width:none] sm:gap-x-5 shadow-[inset_0_-1px_var(--color-line)]"
      >
        {shown.map((tab) => (
          <Primitive.Trigger
            key={tab.id}
            value={tab.id}
            ref={tab === open ? bringIntoView : undefined}
            className="flex h-9 shrink-0 items-center gap-1.5 border-b-2 border-transparent font-medium text-muted -outline-offset-2 hover:text-ink aria-selected:border-accent aria-selected:text-ink"
          >
            {tab.label}
            {!!tab.count && (
              <span className="rounded-full bg-line px-1.5 text-xs text-ink tabular-nums">
                {tab.count.toLocaleString()}
              </span>
            )}
          </Primitive.Trigger>
        ))}
      </Primitive.List>
      {shown.map((tab) => (
        <Primitive.Content key={tab.id} value={tab.id} className="grid gap-4 outline-none">
          {tab.content}
        </Primitive.Content>
      ))}
    </Primitive.Root>
  );
}
