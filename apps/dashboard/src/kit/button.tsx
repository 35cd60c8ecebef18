import clsx from 'clsx';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import Link from 'next/link';
import type { ComponentProps, ReactNode } from 'react';

const looks = {
  plain: 'border-edge bg-surface shadow-xs hover:bg-subtle',
  primary: 'border-transparent bg-solid text-white shadow-xs hover:bg-solid/90',
  danger: 'border-bad/40 bg-surface text-bad hover:bg-bad/10',
  quiet: 'border-transparent text-muted hover:bg-subtle hover:text-ink',
};

interface Appearance {
  look?: keyof typeof looks;
  icon?: LucideIcon;
}

function classesOf(look: keyof typeof looks, children: ReactNode, className?: string): string {
  return clsx(
    'inline-flex min-h-8 max-w-full shrink-0 items-center justify-center gap-1.5 rounded-md border py-1 text-left text-sm font-medium transition-colors disabled:pointer-events-none disabled:opacity-50',
    children ? 'px-2.5' : 'w-8',
    looks[look],
    className,
  );
}

export type ButtonProps = ComponentProps<'button'> & Appearance & { busy?: boolean };

export function Button({
  look = 'plain',
  icon: Icon,
  busy,
  className,
  children,
  disabled,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      title={rest['aria-label']}
      className={classesOf(look, children, className)}
      disabled={disabled || busy}
      {...rest}
    >
      {busy ? <LoaderCircle className="motion-safe:animate-spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function ButtonLink({
  look = 'plain',
  icon: Icon,
  className,
  children,
  ...rest
}: ComponentProps<typeof Link> & Appearance): ReactNode {
  return (
    <Link className={classesOf(look, children, className)} {...rest}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}

export function Key({ children }: { children: string }): ReactNode {
  return (
    <kbd className="inline-block min-w-4.5 shrink-0 rounded border border-current/25 px-1 text-center font-sans text-[11px]/4 uppercase">
      {children}
    </kbd>
  );
}
