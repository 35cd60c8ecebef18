'use client';
import { QueryClientProvider } from '@tanstack/react-query';
import { type ReactNode, Suspense, useEffect } from 'react';
import { Toaster } from 'sonner';
import { LiveProvider } from '../daemon/live.tsx';
import { queries } from '../daemon/queries.ts';
import { ConfirmProvider } from '../kit/confirm.tsx';
import { notify } from './notifications.ts';
import { usePreferences } from './preferences.ts';
import { SignIn } from './sign-in.tsx';
import { TopBar } from './top-bar.tsx';

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const [preferences] = usePreferences();
  useEffect(() => {
    document.documentElement.dataset.theme = preferences.theme;
  }, [preferences.theme]);

  return (
    <QueryClientProvider client={queries}>
      <SignIn>
        {(seq) => (
          <LiveProvider after={seq} onEvents={(events) => notify(events, preferences)}>
            <ConfirmProvider>
              <TopBar />
              <Suspense>{children}</Suspense>
            </ConfirmProvider>
          </LiveProvider>
        )}
      </SignIn>
      <Toaster theme={preferences.theme} closeButton toastOptions={{ className: 'font-sans' }} />
    </QueryClientProvider>
  );
}
