import clsx from 'clsx';
import { ChevronDown, Search } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId } from 'react';
import { useDebouncedCallback } from 'use-debounce';

// Phones zoom in on a field whose text is under 16 px.
const control =
  'w-full rounded-md border border-edge bg-surface px-2.5 placeholder:text-muted/80 focus-visible:-outline-offset-1 pointer-coarse:text-[16px]';

export function Input({ className, ...rest }: ComponentProps<'input'>): ReactNode {
  return <input autoComplete="off" className={clsx(control, 'h-8', className)} {...rest} />;
}

/** Grows with its text. Ctrl+Enter or ⌘+Enter submits its form. */
export function TextArea({ className, rows = 2, ...rest }: ComponentProps<'textarea'>): ReactNode {
  return (
    <textarea
      rows={rows}
      style={{ minHeight: `calc(${rows}lh + 0.75rem + 2px)` }}
      className={clsx(control, 'block field-sizing-content max-h-[60vh] resize-none py-1.5', className)}
      onKeyDown={(event) => {
        if (event.key === 'Enter' && (event.metaKey || event.ctrlKey)) event.currentTarget.form?.requestSubmit();
      }}
      {...rest}
    />
  );
}

type SelectProps = ComponentProps<'select'> & { options: readonly (readonly [value: string, label: string])[] };

export function Select({ options, className, ...rest }: SelectProps): ReactNode {
  return (
    <span className={clsx('relative block', className)}>
      <select className={clsx(control, 'h-8 appearance-none truncate pr-7')} {...rest}>
        {options.map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute top-2.25 right-2 text-muted" />
    </span>
  );
}

/** Reports its text once the typing pauses. */
export function SearchBox(props: {
  label: string;
  placeholder?: string;
  initial?: string;
  onSearch: (text: string) => void;
  className?: string;
}): ReactNode {
  const search = useDebouncedCallback(props.onSearch, 200);
  return (
    <span className={clsx('relative block', props.className)}>
      <Search className="pointer-events-none absolute top-2.25 left-2.5 text-muted" />
      <Input
        type="search"
        aria-label={props.label}
        placeholder={props.placeholder ?? props.label}
        defaultValue={props.initial}
        maxLength={1000}
        onChange={(event) => search(event.target.value.trim())}
        className="pl-8"
      />
    </span>
  );
}

interface FieldProps {
  label: string;
  hint?: string;
  className?: string;
  /** Spread the argument on the control, to tie it to the label and the hint. */
  children: (control: { id: string; 'aria-describedby'?: string }) => ReactNode;
}

export function Field({ label, hint, className, children }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className={clsx('grid content-start gap-1.5', className)}>
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {children({ id, 'aria-describedby': hint && `${id}-hint` })}
      {hint && (
        <p id={`${id}-hint`} className="text-xs text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

export function Checkbox({ label, ...rest }: ComponentProps<'input'> & { label: string }): ReactNode {
  return (
    <label className="flex min-h-6 cursor-pointer items-center gap-2">
      <input type="checkbox" className="size-3.5 shrink-0 accent-solid" {...rest} />
      {label}
    </label>
  );
}
