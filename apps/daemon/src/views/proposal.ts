import { describeError, type Proposal } from '@ralphd/contracts';
import { createTwoFilesPatch } from 'diff';
import type { Services } from '../services.ts';
import { editOf } from '../settings/improvements.ts';
import type { ProposalRow } from '../store/index.ts';

export async function proposalView(services: Services, row: ProposalRow): Promise<Proposal> {
  const { id, projectId, target, title, category, description, status, repeats, loopId, createdAt } = row;
  const view = {
    id,
    projectId,
    target,
    title,
    category,
    description,
    status,
    repeats,
    loopId,
    createdAt,
    projectName: services.store.projects.get(projectId).name,
  };
  if (row.change === null || status === 'applied') return { ...view, patch: null };
  try {
    const { path, before, content } = editOf(services, await services.sites.of(projectId), row.change);
    const patch = createTwoFilesPatch(`a/${path}`, `b/${path}`, before, content).replace(
      /^=+\n/,
      `diff --git a/${path} b/${path}\n`,
    );
    return { ...view, patch };
  } catch (error) {
    return { ...view, patch: null, description: `${description}\n\nIt can't be applied now: ${describeError(error)}` };
  }
}

export function proposalViews(services: Services, rows: ProposalRow[]): Promise<Proposal[]> {
  return Promise.all(rows.map((row) => proposalView(services, row)));
}
