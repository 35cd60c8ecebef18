import type { Proposal, ProposalStatus } from '@ralphd/contracts';
import { Lightbulb, Play, Plus } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { useAction, useRead } from '../daemon/queries.ts';
import { KeyedList, MoveHint } from '../inbox/keyed-list.tsx';
import { proposalItem } from '../inbox/proposal-card.tsx';
import { Button } from '../kit/button.tsx';
import { FormDialog } from '../kit/dialog.tsx';
import { Field, Input, Select, TextArea } from '../kit/fields.tsx';
import { Panel } from '../kit/panel.tsx';
import { Empty, Loaded } from '../kit/states.tsx';
import { wordOf } from '../kit/status.tsx';
import { addresses, useParameter } from '../shell/addresses.ts';

const statuses: ProposalStatus[] = ['pending', 'approved', 'applied', 'rejected'];
const words = {
  code: {
    title: 'Proposals',
    origin:
      'Agents propose improvements as they work, without stopping. Approved ones become tasks when you apply them.',
  },
  guidance: {
    title: 'Self-improvement',
    origin: 'After a sprint, a retrospective proposes changes to the guidance. None applies without your approval.',
  },
};

export function ProposalsPanel({ projectId, target }: { projectId: string; target: Proposal['target'] }): ReactNode {
  const router = useRouter();
  const query = useRead('listProposals', { projectId, target });
  const [status, setStatus] = useParameter('status', 'pending');
  const [adding, setAdding] = useState(false);
  const apply = useAction('applyProposals', { onDone: (loop) => router.push(addresses.loop(loop.id)) });
  const having = (wanted: string): Proposal[] => query.data?.filter((proposal) => proposal.status === wanted) ?? [];
  const shown = having(status);
  const approved = having('approved').map((proposal) => proposal.id);

  return (
    <Panel
      title={words[target].title}
      actions={
        <>
          {shown.length > 1 && <MoveHint />}
          <Select
            aria-label="Status"
            options={statuses.map((name) => [name, `${wordOf(name)} (${having(name).length})`])}
            value={status}
            onChange={(event) => setStatus(event.target.value)}
          />
          {target === 'code' && (
            <Button icon={Plus} onClick={() => setAdding(true)}>
              Add proposal
            </Button>
          )}
          {target === 'code' && approved.length > 0 && (
            <Button
              look="primary"
              icon={Play}
              busy={apply.isPending}
              onClick={() => apply.mutate({ projectId, ids: approved })}
            >
              Apply {approved.length} approved
            </Button>
          )}
        </>
      }
    >
      <Loaded query={query}>
        {() =>
          shown.length > 0 ? (
            <KeyedList items={shown.map(proposalItem)} />
          ) : (
            <Empty icon={Lightbulb} title={`No ${status} proposals`}>
              {words[target].origin}
            </Empty>
          )
        }
      </Loaded>
      {adding && <AddProposalDialog projectId={projectId} onClose={() => setAdding(false)} />}
    </Panel>
  );
}

function AddProposalDialog({ projectId, onClose }: { projectId: string; onClose: () => void }): ReactNode {
  const add = useAction('addProposal', { inline: true, onDone: onClose });
  return (
    <FormDialog
      title="Add a proposal"
      submit="Add"
      action={add}
      onClose={onClose}
      onSubmit={(text) =>
        add.mutate({
          projectId,
          title: text('title'),
          category: text('category') || undefined,
          description: text('description'),
        })
      }
    >
      <Field label="Title">{(control) => <Input {...control} name="title" required maxLength={300} />}</Field>
      <Field label="Category">
        {(control) => <Input {...control} name="category" placeholder="performance" maxLength={100} />}
      </Field>
      <Field label="Description">{(control) => <TextArea {...control} name="description" rows={3} />}</Field>
    </FormDialog>
  );
}
