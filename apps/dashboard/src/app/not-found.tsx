'use client';
import type { ReactNode } from 'react';
import { NotFound } from '../shell/page.tsx';

export default function NotFoundScreen(): ReactNode {
  return <NotFound />;
}
