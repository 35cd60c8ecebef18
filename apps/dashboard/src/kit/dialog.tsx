import clsx from 'clsx';
import { X } from 'lucide-react';
import { Dialog as Primitive } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { Button } from './button.tsx';
import { Failure } from './states.tsx';

interface DialogProps {
  title: string;
  description?: string;
  onClose: () => void;
  role?: 'dialog' | 'alertdialog';
  wide?: boolean;
  /** A stray click beside it must not throw away what was typed. */
  holdsInput?: boolean;
  children: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({
  title,
  description,
  onClose,
  role = 'dialog',
  wide,
  holdsInput,
  children,
}: DialogProps): ReactNode {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 grid items-start justify-items-center overflow-y-auto bg-black/50 p-3 sm:py-[9vh]">
          <Primitive.Content
            role={role}
            onCloseAutoFocus={() => opener?.focus()}
            onInteractOutside={(event) => holdsInput && event.preventDefault()}
            {...(!description && { 'aria-describedby': undefined })}
            className={clsx(
              'relative grid w-full gap-4 rounded-xl border bg-surface p-5 shadow-xl outline-none',
              wide ? 'max-w-6xl' : 'max-w-xl',
            )}
          >
            <div className="grid gap-1 pr-8">
              <Primitive.Title className="text-base font-semibold">{title}</Primitive.Title>
              {description && (
                <Primitive.Description className="whitespace-pre-line text-muted">{description}</Primitive.Description>
              )}
            </div>
            {children}
            <Button look="quiet" icon={X} aria-label="Close" className="absolute top-3.5 right-3.5" onClick={onClose} />
          </Primitive.Content>
        </Primitive.Overlay>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

interface FormDialogProps extends Omit<DialogProps, 'children'> {
  submit: string;
  danger?: boolean;
  /** The command that `onSubmit` runs, for its progress and its refusal. */
  action?: { isPending: boolean; error: Error | null };
  onSubmit: (text: (field: string) => string) => void;
  children?: ReactNode;
}

export function FormDialog({ submit, danger, action, onSubmit, children, ...dialog }: FormDialogProps): ReactNode {
  return (
    <Dialog holdsInput {...dialog}>
      <form
        className="grid gap-4"
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          const fields = new FormData(event.currentTarget);
          onSubmit((field) => String(fields.get(field) ?? '').trim());
        }}
      >
        {children}
        <Failure error={action?.error ?? null} />
        <div className="flex justify-end gap-2">
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" look={danger ? 'danger' : 'primary'} busy={action?.isPending}>
            {submit}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
