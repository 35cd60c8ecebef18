import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

interface PanelProps {
  title: string;
  count?: number;
  actions?: ReactNode;
  padded?: boolean;
  children: ReactNode;
}

/** A region of a page, named by its title. */
export function Panel({ title, count, actions, padded, children }: PanelProps): ReactNode {
  return (
    <section aria-label={title} className="overflow-clip rounded-lg border bg-surface">
      <div className="flex min-h-11.25 flex-wrap items-center gap-2 border-b py-1.5 pr-2 pl-4">
        <h2 className="font-semibold">{title}</h2>
        {count !== undefined && <span className="text-muted tabular-nums">{count.toLocaleString()}</span>}
        {actions && <div className="ml-auto flex flex-wrap items-center gap-1.5">{actions}</div>}
      </div>
      <div className={clsx(padded && 'grid gap-4 p-4')}>{children}</div>
    </section>
  );
}

/** A strip of headline figures. */
export function Figures({ children }: { children: ReactNode }): ReactNode {
  return <dl className="flex flex-wrap gap-px overflow-clip rounded-lg border bg-line">{children}</dl>;
}

export function Figure({ label, note, children }: { label: string; note?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="flex-1 basis-36 bg-surface px-4 py-3">
      <dt className="text-xs text-muted">{label}</dt>
      <dd className="mt-1 grid gap-1">
        <span className="text-[15px]/5 font-semibold tabular-nums">{children}</span>
        {note && <div className="text-xs text-muted tabular-nums">{note}</div>}
      </dd>
    </div>
  );
}

/** Names and their values. One with no value is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="grid gap-1.5">
      {Object.entries(facts)
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <div key={name} className="flex justify-between gap-4">
            <dt className="shrink-0 text-muted">{name}</dt>
            <dd className="text-right tabular-nums">{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export function Tag({ children }: { children: ReactNode }): ReactNode {
  return (
    <span className="max-w-48 shrink-0 truncate rounded border bg-subtle px-1.5 text-xs/4.5 font-normal text-muted">
      {children}
    </span>
  );
}

/** Its content is rendered only while it is open. */
export function Fold(props: {
  summary: ReactNode;
  startsOpen?: boolean;
  className?: string;
  children: ReactNode;
}): ReactNode {
  const [open, setOpen] = useState(props.startsOpen ?? false);
  return (
    <div>
      <FoldButton open={open} onToggle={() => setOpen(!open)} className={props.className}>
        {props.summary}
      </FoldButton>
      {open && props.children}
    </div>
  );
}

export function FoldButton(props: {
  open: boolean;
  onToggle: () => void;
  className?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <button
      type="button"
      aria-expanded={props.open}
      onClick={props.onToggle}
      className={clsx('flex min-h-7 w-full items-center gap-2 text-left -outline-offset-2', props.className)}
    >
      {props.children}
      <ChevronRight className={clsx('text-muted transition-transform', props.open && 'rotate-90')} />
    </button>
  );
}

export function Meter({
  label,
  value,
  max,
  className = 'bg-solid',
}: {
  label: string;
  value: number;
  max: number;
  className?: string;
}): ReactNode {
  const percent = max > 0 ? Math.min(100, (100 * value) / max) : 0;
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={Math.round(percent)}
      className="h-1 overflow-clip rounded-full bg-line"
    >
      <div className={clsx('h-full rounded-full transition-[width]', className)} style={{ width: `${percent}%` }} />
    </div>
  );
}
