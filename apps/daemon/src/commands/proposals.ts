import { UserError } from '@ralphd/contracts';
import { plural, proposalTask } from '@ralphd/core';
import { editOf } from '../settings/improvements.ts';
import { proposalView, proposalViews } from '../views/proposal.ts';
import { draftOf } from './draft.ts';
import type { Handlers } from './handlers.ts';
import { startChecked } from './start-loop.ts';
import { writeToCheckout } from './write-checkout.ts';

export const proposalCommands = {
  listProposals: (daemon, filter) => proposalViews(daemon, daemon.store.proposals.list(filter)),

  addProposal(daemon, { projectId, title, category = 'general', description = '' }) {
    const { store } = daemon;
    const row = store.proposals.add({
      projectId: store.projects.get(projectId).id,
      loopId: null,
      target: 'code',
      title,
      category,
      description,
    });
    store.events.add(null, { topic: 'proposal', level: 'quiet', text: `Proposed: ${title}` });
    return proposalView(daemon, row);
  },

  async decideProposal(daemon, { proposalId, approve }) {
    const { store } = daemon;
    const site = await daemon.sites.of(store.proposals.get(proposalId).projectId);
    const { status, change, title } = store.proposals.get(proposalId);
    if (status === 'applied')
      throw new UserError(
        `Proposal ${proposalId} is applied already.`,
        'Revert its change by hand if you no longer want it.',
        'conflict',
      );
    if (approve && change) writeToCheckout(site, [editOf(daemon, site, change)]);
    const decided = !approve ? 'rejected' : change ? 'applied' : 'approved';
    store.proposals.setStatus(proposalId, decided);
    store.events.add(null, { topic: 'proposal', level: 'quiet', text: `The proposal "${title}" is ${decided}.` });
    return proposalView(daemon, store.proposals.get(proposalId));
  },

  async applyProposals(daemon, { projectId, ids, flags, env }) {
    const { store } = daemon;
    const chosen = store.proposals.toApply(projectId).filter(({ id }) => ids?.includes(id) ?? true);
    const missing = ids?.find((id) => !chosen.some((proposal) => proposal.id === id));
    if (missing !== undefined || chosen.length === 0) {
      const cause =
        missing === undefined
          ? 'No approved proposal is waiting.'
          : `Proposal ${missing} is not an approved one that is waiting.`;
      throw new UserError(cause, 'Approve some with `ralphd proposal review`.');
    }
    const draft = await draftOf(daemon, { path: store.projects.get(projectId).path, flags, env });
    const goal = `Apply ${plural(chosen.length, 'proposal')}`;
    return startChecked(daemon, draft, {
      strategy: 'tasks',
      list: null,
      promptFile: null,
      goal,
      words: 'proposals',
      tasks: chosen.map(proposalTask),
    });
  },

  listTopics: ({ store }, { projectId }) => store.topics.list(projectId),

  parkTopic({ store }, { projectId, text }) {
    const topic =
      store.topics.unused(projectId).find((parked) => parked.text === text) ??
      store.topics.add(store.projects.get(projectId).id, text);
    store.events.add(null, { topic: 'project', level: 'quiet', text: `Parked a topic: ${text}` });
    return topic;
  },

  pickTopic: ({ store }, { topicId }) =>
    store.transaction(() => {
      const { projectId, text } = store.topics.get(topicId);
      for (const { id } of store.topics.unused(projectId)) store.topics.setStatus(id, 'parked');
      store.topics.setStatus(topicId, 'picked');
      store.events.add(null, { topic: 'project', level: 'quiet', text: `Picked a topic: ${text}` });
      return store.topics.get(topicId);
    }),

  removeTopic({ store }, { topicId }) {
    store.topics.remove(store.topics.get(topicId).id);
    store.events.add(null, { topic: 'project', level: 'quiet', text: 'Dropped a topic.' });
    return { message: `Dropped topic ${topicId}.` };
  },
} satisfies Partial<Handlers>;
