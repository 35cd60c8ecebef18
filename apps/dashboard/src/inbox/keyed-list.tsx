import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import { createContext, type ReactNode, use, useEffect, useRef, useState } from 'react';
import { useHotkeys } from 'react-hotkeys-hook';
import { Button, type ButtonProps, Key } from '../kit/button.tsx';
import { When } from '../kit/clock.tsx';

export interface KeyedItem {
  key: string;
  content: ReactNode;
}

const Chosen = createContext(false);

/** Binds a key for as long as the item around the caller is the chosen one. A held key acts once. */
export function useItemKey(key: string, act: () => void, enabled = true): void {
  const chosen = use(Chosen);
  useHotkeys(key, (event) => !event.repeat && act(), { enabled: chosen && enabled, preventDefault: true }, [act]);
}

export function KeyedButton({
  hotkey,
  onClick,
  children,
  ...rest
}: ButtonProps & { hotkey: string; onClick: () => void }): ReactNode {
  const chosen = use(Chosen);
  useItemKey(hotkey, onClick, !rest.disabled && !rest.busy);
  return (
    <Button aria-keyshortcuts={hotkey} onClick={onClick} {...rest}>
      {children}
      <span aria-hidden className={clsx('flex pointer-coarse:hidden', !chosen && 'opacity-40')}>
        <Key>{hotkey}</Key>
      </span>
    </Button>
  );
}

/** J and K choose an item, whose own keys then act. The choice stays put when items arrive above it. */
export function KeyedList({ items, initialKey }: { items: KeyedItem[]; initialKey?: string }): ReactNode {
  const list = useRef<HTMLUListElement>(null);
  const [choice, setChoice] = useState({ key: initialKey, index: 0 });
  const found = items.findIndex((item) => item.key === choice.key);
  const index = found >= 0 ? found : Math.min(choice.index, items.length - 1);
  const key = items[index]?.key;
  if (key !== undefined && (key !== choice.key || index !== choice.index)) setChoice({ key, index });

  const moveTo = (place: number): void => (list.current?.children[place] as HTMLElement | undefined)?.focus();
  useHotkeys('j', () => moveTo(index + 1), [index]);
  useHotkeys('k', () => moveTo(index - 1), [index]);
  useEffect(() => {
    if (initialKey) list.current?.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'center' });
  }, [initialKey]);

  return (
    <ul ref={list} className="divide-y">
      {items.map((item, place) => (
        <li
          key={item.key}
          tabIndex={-1}
          aria-current={place === index}
          onFocus={() => setChoice({ key: item.key, index: place })}
          className="scroll-mt-14 outline-none aria-[current=true]:shadow-[inset_2px_0_var(--color-accent)]"
        >
          <Chosen value={place === index}>{item.content}</Chosen>
        </li>
      ))}
    </ul>
  );
}

export function MoveHint(): ReactNode {
  return (
    <p className="flex items-center gap-1 pr-2 text-xs text-muted pointer-coarse:hidden">
      <Key>j</Key>
      <Key>k</Key> to move
    </p>
  );
}

interface CardProps {
  icon: LucideIcon;
  kind: string;
  /** Whether work waits for it. */
  urgent?: boolean;
  origin: ReactNode;
  at: number;
  title: string;
  children: ReactNode;
}

export function Card({ icon: Icon, kind, urgent, origin, at, title, children }: CardProps): ReactNode {
  return (
    <article aria-label={`${kind}: ${title.slice(0, 200)}`} className="grid gap-2.5 px-4 py-3.5">
      <div className="grid gap-1">
        <div className="flex items-center gap-2 text-xs text-muted">
          <span className={clsx('flex shrink-0 items-center gap-1.5 font-medium', urgent && 'text-warn')}>
            <Icon /> {kind}
          </span>
          <span className="flex-1 truncate">{origin}</span>
          <When at={at} />
        </div>
        <h3 className="text-base font-medium whitespace-pre-wrap">{title}</h3>
      </div>
      {children}
    </article>
  );
}
