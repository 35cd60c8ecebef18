import type { Services } from '../services.ts';
import { judgmentView } from './inbox.ts';
import { iterationView } from './iteration.ts';
import { loopView } from './loop.ts';
import { proposalViews } from './proposal.ts';

const lines = (type: string, records: object[]): string =>
  records.map((record) => `${JSON.stringify({ type, ...record })}\n`).join('');

/** One JSON object a line: a `type`, and that type's fields as the API has them. */
export async function* exportLines(services: Services, projectId: string): AsyncGenerator<string> {
  const { store } = services;
  for (const loop of store.loops.list({ projectId, limit: Number.MAX_SAFE_INTEGER }).reverse())
    yield lines('loop', [loopView(services, loop)]);
  for (
    let page = store.iterations.after(projectId, 0, 500);
    page.length > 0;
    page = store.iterations.after(projectId, page.at(-1)?.id ?? 0, 500)
  ) {
    yield lines('iteration', page.map(iterationView));
  }
  for (const judgment of store.judgments.list({ projectId, all: true }))
    yield lines('judgment', [judgmentView(store, judgment)]);
  for (const proposal of (await proposalViews(services, store.proposals.list({ projectId }))).reverse())
    yield lines('proposal', [proposal]);
}
