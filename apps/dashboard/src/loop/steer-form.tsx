import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { useAction } from '../daemon/queries.ts';
import { Button } from '../kit/button.tsx';
import { Checkbox, TextArea } from '../kit/fields.tsx';

interface SteerFormProps {
  loopId: string;
  label: string;
  id?: string;
  /** Goes ahead of what is typed. */
  preface?: string;
  /** Makes it a passing form: it takes the focus, and closes once the note is sent. */
  onClose?: () => void;
}

export function SteerForm({ loopId, label, id, preface = '', onClose }: SteerFormProps): ReactNode {
  const [text, setText] = useState('');
  const [now, setNow] = useState(false);
  const steer = useAction('steerLoop', {
    onDone() {
      toast.success('The next iteration will get your note.');
      setText('');
      setNow(false);
      onClose?.();
    },
  });
  return (
    <form
      className="grid gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        if (text.trim() && !steer.isPending) steer.mutate({ loopId, text: preface + text, now });
      }}
    >
      <TextArea
        id={id}
        aria-label={label}
        autoFocus={!!onClose}
        placeholder="Guidance for the next iteration"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <div className="flex flex-wrap items-center justify-end gap-2">
        <div className="mr-auto text-muted" title="Ends the running iteration at once, and keeps its work">
          <Checkbox label="Interrupt now" checked={now} onChange={(event) => setNow(event.target.checked)} />
        </div>
        {onClose && (
          <Button look="quiet" onClick={onClose}>
            Cancel
          </Button>
        )}
        <Button type="submit" look={text.trim() ? 'primary' : 'plain'} disabled={!text.trim()} busy={steer.isPending}>
          Send note
        </Button>
      </div>
    </form>
  );
}
