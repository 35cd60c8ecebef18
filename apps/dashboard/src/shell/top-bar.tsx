import clsx from 'clsx';
import { Plus, RotateCw, Settings2, WifiOff } from 'lucide-react';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { useLive } from '../daemon/live.tsx';
import { useInboxCount } from '../inbox/inbox-count.ts';
import { Button, ButtonLink } from '../kit/button.tsx';
import { Menu, MenuCheck, MenuChoice, MenuLabel } from '../kit/menu.tsx';
import { askToNotify, chime } from './notifications.ts';
import { usePreferences } from './preferences.ts';

const sections = { '/': 'Home', '/history': 'History', '/projects': 'Projects' };

export function TopBar(): ReactNode {
  const path = usePathname();
  const waiting = useInboxCount();
  const { lost } = useLive();
  return (
    <header className="sticky top-0 z-30 border-b bg-surface">
      <div className="mx-auto flex h-12 max-w-350 items-center gap-2 px-4 sm:gap-5 sm:px-6">
        <Link
          href="/"
          aria-label="ralphd"
          className="flex shrink-0 items-center gap-2 text-base font-semibold tracking-tight"
        >
          <span className="grid size-6 place-items-center rounded-md bg-solid text-white">
            <RotateCw strokeWidth={2.75} />
          </span>
          <span className="max-sm:hidden">ralphd</span>
        </Link>
        <nav aria-label="Main" className="flex flex-1 sm:gap-1">
          {Object.entries(sections).map(([href, label]) => (
            <Link
              key={href}
              href={href}
              aria-current={path === href ? 'page' : undefined}
              className={clsx(
                'flex h-8 shrink-0 items-center gap-1.5 rounded-md px-2 font-medium hover:text-ink sm:px-2.5',
                path === href ? 'bg-subtle' : 'text-muted',
              )}
            >
              {label}
              {href === '/' && waiting > 0 && (
                <span className="rounded-full bg-solid px-1.5 text-xs text-white tabular-nums">
                  {waiting}
                  <span className="sr-only"> in the inbox</span>
                </span>
              )}
            </Link>
          ))}
        </nav>
        <div className="flex shrink-0 gap-1 sm:gap-2">
          <PreferencesMenu />
          <ButtonLink href="/new" icon={Plus}>
            <span className="max-sm:sr-only">New loop</span>
          </ButtonLink>
        </div>
      </div>
      {lost && (
        <p role="alert" className="flex items-center justify-center gap-2 border-t bg-warn-wash px-4 py-1.5 text-warn">
          <WifiOff /> Connection lost. Reconnecting… What you see may be out of date.
        </p>
      )}
    </header>
  );
}

function PreferencesMenu(): ReactNode {
  const [preferences, change] = usePreferences();
  const setNotifications = async (wanted: boolean): Promise<void> => {
    const notifications = wanted && (await askToNotify());
    if (wanted && !notifications)
      toast.error('This browser blocks notifications.', { description: "Allow them in the site's settings." });
    change({ notifications });
  };
  const setSound = (sound: boolean): void => {
    if (sound) chime();
    change({ sound });
  };
  return (
    <Menu trigger={<Button look="quiet" icon={Settings2} aria-label="Preferences" />}>
      <MenuLabel>When a loop needs you or ends</MenuLabel>
      <MenuCheck checked={preferences.notifications} onChange={setNotifications}>
        Show a notification
      </MenuCheck>
      <MenuCheck checked={preferences.sound} onChange={setSound}>
        Play a sound
      </MenuCheck>
      <MenuLabel>Theme</MenuLabel>
      <MenuChoice
        value={preferences.theme}
        options={{ system: 'System', light: 'Light', dark: 'Dark' }}
        onChange={(theme) => change({ theme })}
      />
    </Menu>
  );
}
