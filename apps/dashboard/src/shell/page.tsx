import { UserError } from '@ralphd/contracts';
import type { UseQueryResult } from '@tanstack/react-query';
import clsx from 'clsx';
import { ChevronRight, Compass } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useInboxCount } from '../inbox/inbox-count.ts';
import { ButtonLink } from '../kit/button.tsx';
import { Empty, Failure, Loading } from '../kit/states.tsx';

interface PageProps {
  title: string;
  parents?: { href: string; label: string }[];
  /** Beside the title. */
  status?: ReactNode;
  /** Under the title. */
  detail?: ReactNode;
  actions?: ReactNode;
  wide?: boolean;
  children: ReactNode;
}

export function Page({ title, parents, status, detail, actions, wide, children }: PageProps): ReactNode {
  const waiting = useInboxCount();
  return (
    <main className={clsx('mx-auto grid gap-5 px-4 pt-5 pb-12 sm:px-6 sm:pt-6', wide ? 'max-w-350' : 'max-w-5xl')}>
      <title>{`${waiting > 0 ? `(${waiting}) ` : ''}${title} · ralphd`}</title>
      <div className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
        <div className="grid flex-1 basis-64 gap-1">
          {parents && (
            <nav aria-label="Breadcrumb" className="flex items-center gap-1 text-muted">
              {parents.map(({ href, label }) => (
                <span key={href} className="flex items-center gap-1">
                  <Link href={href} className="truncate hover:text-ink">
                    {label}
                  </Link>
                  <ChevronRight />
                </span>
              ))}
            </nav>
          )}
          <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
            <h1 className="line-clamp-3 text-xl font-semibold tracking-tight">{title}</h1>
            {status}
          </div>
          {detail && <div className="text-muted">{detail}</div>}
        </div>
        {actions && <div className="flex flex-wrap gap-2">{actions}</div>}
      </div>
      {children}
    </main>
  );
}

/** A page about one thing, which its address names. */
export function PageOf<Data>(props: {
  noun: string;
  wide?: boolean;
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}): ReactNode {
  if (!props.query.isEnabled) return <NotFound />;
  const { data, error, refetch } = props.query;
  const isGone = error instanceof UserError && error.kind === 'not-found';
  if (data !== undefined && !isGone) return props.children(data);
  return (
    <Page title={props.noun} wide={props.wide}>
      {error ? <Failure error={error} onRetry={isGone ? undefined : refetch} /> : <Loading />}
    </Page>
  );
}

export function NotFound(): ReactNode {
  return (
    <Page title="Not found">
      <Empty
        icon={Compass}
        title="There is nothing at this address"
        action={<ButtonLink href="/">Go home</ButtonLink>}
      />
    </Page>
  );
}
