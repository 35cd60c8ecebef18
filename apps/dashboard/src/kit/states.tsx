import { UserError } from '@ralphd/contracts';
import clsx from 'clsx';
import { CircleAlert, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Sentence } from '../text/sentence.tsx';
import { Button } from './button.tsx';

export function Empty(props: { icon: LucideIcon; title: string; action?: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <div className="grid justify-items-center gap-1 px-4 py-10 text-center">
      <props.icon className="mb-1 size-5 text-muted" />
      <p className="font-medium">{props.title}</p>
      {props.children && <p className="max-w-md text-muted">{props.children}</p>}
      {props.action && <div className="mt-3">{props.action}</div>}
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    <div role="status" aria-label="Loading" className="grid content-start gap-3 p-4 motion-safe:animate-pulse">
      {['w-2/5', 'w-4/5', 'w-3/5'].map((width) => (
        <div key={width} className={clsx('h-3 rounded bg-line', width)} />
      ))}
    </div>
  );
}

const callouts = {
  info: { Icon: Info, box: 'bg-surface', ink: 'text-muted' },
  warn: { Icon: TriangleAlert, box: 'border-warn/25 bg-warn-wash', ink: 'text-warn' },
  bad: { Icon: CircleAlert, box: 'border-bad/25 bg-bad/5', ink: 'text-bad' },
};

export function Callout({
  tone,
  action,
  children,
}: {
  tone: keyof typeof callouts;
  action?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const { Icon, box, ink } = callouts[tone];
  return (
    <div
      role={tone === 'bad' ? 'alert' : undefined}
      className={clsx('flex flex-wrap items-center gap-3 rounded-lg border px-4 py-2.5', box)}
    >
      <div className="flex flex-1 basis-56 gap-2.5">
        <Icon className={clsx('mt-0.5', ink)} />
        <div className="whitespace-pre-wrap">{children}</div>
      </div>
      {action}
    </div>
  );
}

/** The cause and its fix. Nothing without an error. */
export function Failure({ error, onRetry }: { error: Error | null; onRetry?: () => unknown }): ReactNode {
  if (!error) return null;
  return (
    <Callout tone="bad" action={onRetry && <Button onClick={() => onRetry()}>Try again</Button>}>
      <p className="font-medium">
        <Sentence text={error.message} />
      </p>
      {error instanceof UserError && (
        <p className="text-muted">
          <Sentence text={error.fix} />
        </p>
      )}
    </Callout>
  );
}

interface Pending<Data> {
  data: Data | undefined;
  error: Error | null;
  refetch: () => unknown;
}

/** What was read stays on screen when a later read fails: the top bar says that the connection is lost. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: Pending<Data>;
  children: (data: Data) => ReactNode;
}): ReactNode {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return <Loading />;
  return (
    <div className="p-3">
      <Failure error={query.error} onRetry={query.refetch} />
    </div>
  );
}
