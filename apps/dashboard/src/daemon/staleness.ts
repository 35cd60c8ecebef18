import type { EndpointName, StateEvent } from '@ralphd/contracts';

type Topics = readonly StateEvent['topic'][] | 'all';

/** The topics that can change each answer. The rest are costly or fixed, and are read again only on request. */
const topicsOf: Partial<Record<EndpointName, Topics>> = {
  getInbox: ['judgment', 'proposal', 'hold', 'host', 'loop'],
  listProjects: ['project', 'loop'],
  getProjectSettings: ['project', 'host', 'proposal'],
  getReport: ['landing', 'loop', 'judgment', 'proposal'],
  listLoops: 'all',
  getLoop: 'all',
  listEvents: 'all',
  getTimeline: ['iteration', 'judgment', 'loop'],
  listScreenshots: ['iteration', 'check', 'landing'],
  listTasks: ['task', 'iteration', 'landing', 'loop', 'judgment'],
  getTask: ['task', 'iteration', 'landing', 'loop', 'judgment'],
  getPlan: ['judgment', 'loop', 'task'],
  listIterations: ['iteration', 'check', 'landing', 'loop'],
  getIteration: ['iteration', 'check', 'landing', 'loop'],
  getIterationDiff: ['iteration', 'check', 'landing'],
  listJudgments: ['judgment', 'loop'],
  listProposals: ['proposal', 'landing'],
  listTopics: ['project', 'loop'],
};

export function followsState([name]: readonly unknown[]): boolean {
  return (name as string) in topicsOf;
}

/** Whether an event can have changed the answer under a query's key. */
export function touches(event: StateEvent, [name, input]: readonly unknown[]): boolean {
  const topics = topicsOf[name as EndpointName];
  if (!topics || (topics !== 'all' && !topics.includes(event.topic))) return false;
  const { loopId, iterationId } = (input ?? {}) as { loopId?: string; iterationId?: number };
  const differs = <Id>(asked: Id | undefined, told: Id | null): boolean =>
    asked !== undefined && told !== null && asked !== told;
  return !differs(loopId, event.loopId) && !differs(iterationId, event.iterationId);
}
