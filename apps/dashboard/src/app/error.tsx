'use client';
import type { ReactNode } from 'react';
import { Failure } from '../kit/states.tsx';
import { Page } from '../shell/page.tsx';

export default function ErrorScreen({ error }: { error: Error }): ReactNode {
  return (
    <Page title="This page could not be shown">
      <Failure error={error} onRetry={() => location.reload()} />
    </Page>
  );
}
