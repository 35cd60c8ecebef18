import { links } from '@ralphd/contracts';
import { type Ralphd, until } from '../harness/index.ts';
import { bookshop, ledger } from './projects.ts';

/** Brings the daemon to the middle of a working day, and gives the address of each screen by its name. */
export async function stage(ralphd: Ralphd): Promise<Record<string, string>> {
  const { api } = ralphd;
  const [shop, accounts] = [bookshop(), ledger()];
  const sprint = await ralphd.begin({
    path: accounts.path,
    strategy: 'sprint',
    flags: { agent: 'claude', branch: 'ralph/rounding', sprint: { focus: 'Amounts are rounded in three ways' } },
  });
  const checkout = await ralphd.begin({
    path: shop.path,
    flags: { agent: 'claude', branch: 'ralph/checkout', parallel: 2, maxBudgetUsd: 20 },
  });
  await ralphd.loopWhen(sprint.id, 'to end', ({ endedAt }) => endedAt !== null, 300_000);
  const reference = await ralphd.begin({
    path: accounts.path,
    outcome: 'Document every endpoint',
    flags: { agent: 'claude', branch: 'ralph/api-reference', maxBudgetUsd: 5 },
  });
  await ralphd.loopWhen(checkout.id, 'to reach its tax task', ({ todos }) => todos.length > 0, 300_000);
  await api.steerLoop({ loopId: checkout.id, text: 'Keep the tax rates in one table; finance will edit them.' });
  await api.parkTopic({ projectId: checkout.project.id, text: 'Errors reach the shopper as stack traces' });
  await ralphd.loopWhen(reference.id, 'to go on', ({ iterations }) => iterations > 1, 300_000);
  const [repaired, red] = await api.listIterations({ loopId: checkout.id, taskId: 'SHOP-3' });
  await until('every lane to speak', async () =>
    (await api.listLoops({ live: true })).every(({ lanes }) => lanes.every(({ preview }) => preview)),
  );

  const tabs = (name: string, address: string, ids: string[]) =>
    ids.map((id) => [`${name}-${id}`, `${address}&tab=${id}`]);
  const loop = links.loop(checkout.id);
  return {
    home: '/',
    loop,
    ...Object.fromEntries([
      ...tabs('loop', loop, ['tasks', 'timeline', 'screenshots', 'events']),
      ...tabs('sprint', links.loop(sprint.id), ['timeline']),
      ...tabs('red', `/iteration?id=${red?.id}`, ['checks']),
      ...tabs('iteration', `/iteration?id=${repaired?.id}`, ['work', 'prompt', 'details']),
      ...tabs('project', `/project?id=${checkout.project.id}`, [
        'preflight',
        'proposals',
        'topics',
        'report',
        'settings',
      ]),
    ]),
    graph: `${loop}&tab=tasks&view=graph`,
    task: `${loop}&tab=tasks&task=SHOP-3`,
    new: `/new?path=${encodeURIComponent(shop.path)}`,
    history: '/history?tab=iterations',
    projects: '/projects',
  };
}
