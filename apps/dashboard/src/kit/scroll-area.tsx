import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';

export function ScrollArea({ label, className, ...rest }: ComponentProps<'section'> & { label: string }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within reach of the keyboard
    <section aria-label={label} tabIndex={0} className={clsx('overflow-auto -outline-offset-2', className)} {...rest} />
  );
}
