import { FilePlus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import useLocalStorageState from 'use-local-storage-state';
import { useAction } from '../daemon/queries.ts';
import { Button } from '../kit/button.tsx';
import { useConfirm } from '../kit/confirm.tsx';
import { FormDialog } from '../kit/dialog.tsx';
import { Checkbox, TextArea } from '../kit/fields.tsx';
import { Panel } from '../kit/panel.tsx';
import { Callout, Failure } from '../kit/states.tsx';

export function SettingsFile({ projectId, file }: { projectId: string; file: string | null }): ReactNode {
  const confirm = useConfirm();
  // Stored, so that leaving the page loses no edit. `base` is the file as it was when the editing began.
  const [draft, setDraft, { removeItem: dropDraft }] = useLocalStorageState<{ text: string; base: string | null }>(
    `ralphd.settingsDraft.${projectId}`,
  );
  const [initializing, setInitializing] = useState(false);
  const save = useAction('saveProjectSettings', {
    inline: true,
    onDone: () => toast.success('Saved. Loops reread it before each iteration.'),
  });
  const close = (): void => {
    dropDraft();
    save.reset();
  };
  const discard = (): void =>
    confirm({
      title: 'Discard your edits?',
      description: 'The file stays as it is.',
      submit: 'Discard',
      danger: true,
      onConfirm: close,
    });

  return (
    <Panel
      title="ralphd.yaml"
      actions={
        <Button look="quiet" icon={FilePlus} onClick={() => setInitializing(true)}>
          Write from the project
        </Button>
      }
    >
      <form
        className="grid gap-3 p-4"
        onSubmit={(event) => {
          event.preventDefault();
          if (draft) save.mutate({ projectId, file: draft.text }, { onSuccess: close });
        }}
      >
        <TextArea
          aria-label="Text of ralphd.yaml"
          rows={6}
          spellCheck={false}
          placeholder="# This project has no ralphd.yaml yet. Type one here, or have it written from the project."
          className="font-mono text-xs/5"
          value={draft?.text ?? file ?? ''}
          onChange={(event) => setDraft({ base: file, ...draft, text: event.target.value })}
        />
        {draft && draft.base !== file && !save.isPending && (
          <Callout tone="warn">The file has changed since you began. Saving replaces those changes.</Callout>
        )}
        <Failure error={save.error} />
        <div className="flex justify-end gap-2">
          {draft && <Button onClick={discard}>Discard</Button>}
          <Button type="submit" look={draft ? 'primary' : 'plain'} disabled={!draft} busy={save.isPending}>
            Save settings
          </Button>
        </div>
      </form>
      {initializing && (
        <InitDialog projectId={projectId} hasFile={file !== null} onClose={() => setInitializing(false)} />
      )}
    </Panel>
  );
}

function InitDialog({
  projectId,
  hasFile,
  onClose,
}: {
  projectId: string;
  hasFile: boolean;
  onClose: () => void;
}): ReactNode {
  const init = useAction('initProject', {
    inline: true,
    onDone({ written, kept }) {
      toast.success(`Wrote ${written.join(', ') || 'nothing'}.`, {
        description: kept.length > 0 && `Kept ${kept.join(', ')}.`,
      });
      onClose();
    },
  });
  return (
    <FormDialog
      title="Write ralphd.yaml from the project"
      description="ralphd looks at what the project uses, and writes that into your checkout with comments."
      submit="Write"
      action={init}
      onClose={onClose}
      onSubmit={(text) => init.mutate({ projectId, skills: !!text('skills'), force: !!text('force') })}
    >
      <div className="grid gap-1">
        <Checkbox name="skills" label="Also install the /ralph and PRD skills for my agent" />
        {hasFile && <Checkbox name="force" label="Replace the files that are there, losing my edits to them" />}
      </div>
    </FormDialog>
  );
}
