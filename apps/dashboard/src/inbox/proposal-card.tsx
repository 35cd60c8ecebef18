import type { Proposal } from '@ralphd/contracts';
import { Lightbulb, WandSparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction } from '../daemon/queries.ts';
import { DiffView } from '../diff/diff-view.tsx';
import { ScrollArea } from '../kit/scroll-area.tsx';
import { Status } from '../kit/status.tsx';
import { Markdown } from '../text/markdown.tsx';
import { Card, KeyedButton, type KeyedItem } from './keyed-list.tsx';

export function proposalItem(proposal: Proposal): KeyedItem {
  return { key: `proposal-${proposal.id}`, content: <ProposalCard proposal={proposal} /> };
}

function ProposalCard({ proposal }: { proposal: Proposal }): ReactNode {
  const { id: proposalId, status, patch, repeats } = proposal;
  const isGuidance = proposal.target === 'guidance';
  const decide = useAction('decideProposal', { onDone: (decided) => toast.success(`Proposal ${decided.status}.`) });
  const actions = (
    <>
      {status !== 'pending' && <Status status={status} />}
      {status === 'pending' && (
        <KeyedButton
          hotkey="a"
          disabled={decide.isPending}
          onClick={() => decide.mutate({ proposalId, approve: true })}
        >
          Approve
        </KeyedButton>
      )}
      {(status === 'pending' || status === 'approved') && (
        <KeyedButton
          hotkey="x"
          disabled={decide.isPending}
          onClick={() => decide.mutate({ proposalId, approve: false })}
        >
          Reject
        </KeyedButton>
      )}
    </>
  );
  return (
    <Card
      icon={isGuidance ? WandSparkles : Lightbulb}
      kind={isGuidance ? 'Self-improvement' : 'Proposal'}
      origin={[proposal.projectName, proposal.category, repeats > 1 && `proposed ${repeats} times`]
        .filter(Boolean)
        .join(' · ')}
      at={proposal.createdAt}
      title={proposal.title}
      actions={actions}
    >
      {proposal.description && proposal.description !== proposal.title && <Markdown text={proposal.description} />}
      {patch && (
        <ScrollArea label={`Patch of proposal ${proposalId}`} className="max-h-80 rounded-md border">
          <DiffView diff={{ patch, files: [], truncated: false }} />
        </ScrollArea>
      )}
      {patch && status === 'pending' && <p className="text-muted">Approving writes this change to your checkout.</p>}
    </Card>
  );
}
