import { type Proposal, type ProposalStatus, UserError } from '@ralphd/contracts';
import type { Daemon } from '../daemon/daemon.ts';
import { proposalLines } from '../terminal/decisions.ts';
import { table } from '../terminal/layout.ts';
import { canAsk, type JsonFlag, print, report } from '../terminal/output.ts';
import { printable } from '../terminal/printable.ts';
import { badge } from '../terminal/wording.ts';
import { type IdInput, inProject, projectHere } from './scope.ts';

type Target = Proposal['target'];

function statusLine({ id, status, title }: Proposal): string {
  return `Proposal ${id} is ${status}: ${title}`;
}

export async function addProposal(
  daemon: Daemon,
  input: JsonFlag & { summary?: string; title?: string; category?: string; description?: string },
): Promise<void> {
  const { summary, category, description } = input;
  const title = input.title ?? summary;
  if (!title || (input.title && summary))
    throw new UserError('A proposal needs one title.', 'Give it with --title "TEXT".');
  const { client, projectId } = await inProject(daemon);
  report(input, await client.addProposal({ projectId, title, category, description }), statusLine);
}

export function listProposals(target: Target) {
  return async (daemon: Daemon, input: JsonFlag & { status?: ProposalStatus }): Promise<void> => {
    const client = await daemon.connect();
    const projectId = (await projectHere(client))?.id;
    report(input, await client.listProposals({ projectId, target, status: input.status }), (proposals) => {
      const rows = proposals.map(({ id, status, category, title }) => [String(id), badge(status), category, title]);
      return table(['ID', 'STATUS', 'CATEGORY', 'TITLE'], rows, 'There are no such proposals.');
    });
  };
}

export async function approveProposal(daemon: Daemon, input: IdInput): Promise<void> {
  const client = await daemon.connect();
  report(input, await client.decideProposal({ proposalId: input.id, approve: true }), statusLine);
}

export async function rejectProposal(daemon: Daemon, input: IdInput): Promise<void> {
  const client = await daemon.connect();
  report(input, await client.decideProposal({ proposalId: input.id, approve: false }), statusLine);
}

export function reviewProposals(target: Target) {
  return async (daemon: Daemon): Promise<void> => {
    const { client, projectId } = await inProject(daemon);
    const pending = printable(await client.listProposals({ projectId, target, status: 'pending' })).toReversed();
    if (pending.length === 0) return print('No proposal is pending.');
    if (!canAsk({})) {
      const hint = 'Without a terminal, decide with `ralphd proposal approve ID` or `ralphd proposal reject ID`.';
      return print([...pending.flatMap((proposal) => [...proposalLines(proposal), '']), hint]);
    }
    const { askKey } = await import('../terminal/questions.ts');
    const keys = {
      s: 'skip',
      a: target === 'code' ? 'approve' : 'approve, and write the patch',
      r: 'reject',
      q: 'quit',
    };
    let approved = 0;
    for (const [index, proposal] of pending.entries()) {
      print(['', ...proposalLines(proposal)]);
      const key = await askKey(`${index + 1} of ${pending.length}`, keys);
      if (key === 'q') break;
      if (key === 'a' || key === 'r') await client.decideProposal({ proposalId: proposal.id, approve: key === 'a' });
      if (key === 'a') approved += 1;
    }
    if (approved > 0 && target === 'code')
      print(['', `${approved} approved. Start the work with \`ralphd proposal apply\`.`]);
  };
}
