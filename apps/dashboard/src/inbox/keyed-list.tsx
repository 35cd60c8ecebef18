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

/** Keys pressed in a dialog or a menu are not meant for the list behind it. */
const ignoreEventWhen = ({ target }: KeyboardEvent): boolean =>
  target instanceof Element && target.closest('[role$=dialog], [role=menu]') !== null;

/** Binds a key for as long as the item around the caller is the chosen one. A held key acts once. */
export function useItemKey(key: string, act: () => void, enabled = true): void {
  const chosen = use(Chosen);
  useHotkeys(
    key,
    (event) => !event.repeat && act(),
    { enabled: chosen && enabled, preventDefault: true, ignoreEventWhen },
    [act],
  );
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
      <span
        aria-hidden
        hidden={hotkey.length > 1}
        className={clsx('flex max-sm:hidden pointer-coarse:hidden', !chosen && 'opacity-40')}
      >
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
  useHotkeys('j', () => moveTo(index + 1), { ignoreEventWhen }, [index]);
  useHotkeys('k', () => moveTo(index - 1), { ignoreEventWhen }, [index]);
  useEffect(() => {
    if (initialKey) list.current?.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'center' });
  }, [initialKey]);

  return (
    <ul ref={list} className="divide-y">
      {items.map((item, place) => (
        <li
          key={item.key}
          tabIndex={-1}
          onKeyDown={(event) => event.key === 'Escape' && event.currentTarget.focus()}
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
    <p className="flex items-center gap-1 pr-2 text-xs text-muted max-sm:hidden pointer-coarse:hidden">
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
  /** Beside the text where there is room. */
  actions?: ReactNode;
  children: ReactNode;
}

export function Card({ icon: Icon, kind, urgent, origin, at, title, actions, children }: CardProps): ReactNode {
  return (
    <article
      aria-label={`${kind}: ${title.slice(0, 200)}`}
      className="flex flex-wrap items-center gap-x-6 gap-y-2.5 px-4 py-3"
    >
      <div className="grid flex-1 basis-120 gap-1">
        <div className="flex items-center gap-2 text-xs text-muted">
          <span className={clsx('flex shrink-0 items-center gap-1.5 font-medium', urgent && 'text-warn')}>
            <Icon /> {kind}
          </span>
          <span className="truncate">{origin}</span>
          <span className="shrink-0">
            · <When at={at} />
          </span>
        </div>
        <h3 className="text-base font-medium whitespace-pre-wrap">{title}</h3>
        <div className="grid gap-2.5 empty:hidden">{children}</div>
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </article>
  );
}
