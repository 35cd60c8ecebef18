import { type LoopDetail, UserError } from '@ralphd/contracts';
import { type ReactNode, useState } from 'react';
import { announce, useAction, useRead } from '../daemon/queries.ts';
import { AgentFields, LimitFields } from '../flags/flag-fields.tsx';
import { effectiveValues, type FlagValues } from '../flags/flag-table.ts';
import { toFlags } from '../flags/flag-values.ts';
import { FormDialog } from '../kit/dialog.tsx';
import { Field, Select } from '../kit/fields.tsx';
import { Loaded } from '../kit/states.tsx';

interface LoopDialogProps {
  loop: LoopDetail;
  onClose: () => void;
}

export function FlagsDialog({
  loop,
  command,
  onClose,
}: LoopDialogProps & { command: 'changeLoop' | 'resumeLoop' }): ReactNode {
  const [values, setValues] = useState<FlagValues>({});
  const action = useAction(command, { inline: true, onDone: onClose });
  const form = { values, effective: effectiveValues(loop), onChange: setValues };
  const words = {
    changeLoop: {
      title: 'Change agent or limits',
      description: 'Changes apply from the next iteration on.',
      submit: 'Save',
    },
    resumeLoop: {
      title: 'Resume the loop',
      description: `${loop.reason}\nIf it reached a limit, raise that limit here.`,
      submit: 'Resume',
    },
  };
  return (
    <FormDialog
      {...words[command]}
      action={action}
      onClose={onClose}
      onSubmit={() => action.mutate({ loopId: loop.id, flags: toFlags(values) })}
    >
      <AgentFields {...form} />
      <LimitFields {...form} />
    </FormDialog>
  );
}

export function RewindDialog({ loop, onClose }: LoopDialogProps): ReactNode {
  const iterations = useRead('listIterations', { loopId: loop.id, limit: 1000 });
  const rewind = useAction('rewindLoop', {
    inline: true,
    onDone(done) {
      announce(done);
      onClose();
    },
  });
  return (
    <FormDialog
      title="Rewind the branch"
      description={`Later landings leave ${loop.branch}, and the loop pauses. Their work stays under a ref.`}
      submit="Rewind"
      danger
      action={rewind}
      onClose={onClose}
      onSubmit={(text) => text('iteration') && rewind.mutate({ loopId: loop.id, iteration: Number(text('iteration')) })}
    >
      <Loaded query={iterations}>
        {(all) => {
          const landings = all
            .filter((iteration) => iteration.commit)
            .map(({ number, title }) => [String(number), `After #${number}: ${title}`] as const);
          return (
            <Field label="Go back to">
              {(control) => (
                <Select
                  {...control}
                  name="iteration"
                  required
                  options={[['', 'Choose a point'], ...landings, ['0', 'The start']]}
                />
              )}
            </Field>
          );
        }}
      </Loaded>
    </FormDialog>
  );
}

/** The daemon refuses first if work would be lost, and says which; only then is force offered. */
export function RemoveDialog({ loop, onClose, onRemoved }: LoopDialogProps & { onRemoved: () => void }): ReactNode {
  const remove = useAction('removeLoop', { inline: true, onDone: onRemoved });
  const force = remove.error instanceof UserError && remove.error.kind === 'conflict';
  return (
    <FormDialog
      role="alertdialog"
      title={`Remove ${loop.name}?`}
      description="Its history, transcripts and lanes are deleted. This can't be undone."
      submit={force ? 'Remove and lose that work' : 'Remove'}
      danger
      action={remove}
      onClose={onClose}
      onSubmit={() => remove.mutate({ loopId: loop.id, force })}
    />
  );
}
