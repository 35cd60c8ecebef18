import { type Action, firstLine, shorten } from '@ralphd/core';
import { type LoopRow, type Store, urgencyOf } from '../store/index.ts';

type Recorded = Exclude<Action, { type: 'end' }>;
type Of<Type extends Action['type']> = Extract<Action, { type: Type }>;

/** Writes what a strategy decided, with the events that tell of it. */
export function recordAction(store: Store, loop: LoopRow, action: Recorded): void {
  switch (action.type) {
    case 'add': {
      const { kind, spec } = action.task;
      store.tasks.add(loop.id, action.task, { origin: 'ralphd' });
      const shown = kind === 'build' || kind === 'sprint';
      store.events.add(loop.id, {
        topic: 'task',
        level: shown ? 'info' : 'quiet',
        text: `Added ${spec.id}: ${spec.title}`,
      });
      return;
    }
    case 'queue': {
      const { taskId, step } = action;
      store.tasks.update(loop.id, taskId, { status: 'open', step, urgency: urgencyOf(step, true), outcome: null });
      return;
    }
    case 'remember':
      store.tasks.update(loop.id, action.taskId, {
        memory: { ...store.tasks.get(loop.id, action.taskId).memory, ...action.memory },
      });
      return;
    case 'spend-attempt':
      spendAttempt(store, loop, action);
      return;
    case 'ask':
      ask(store, loop, action);
      return;
    case 'settle':
      settle(store, loop, action);
      return;
    case 'annotate': {
      const { iterationId, summary, verdict } = action;
      store.iterations.update(iterationId, { summary, verdict });
      if (verdict?.approved === false)
        store.tallies.add(loop.projectId, 'failure', 1, 'The reviewer rejected the work');
      store.events.add(loop.id, { topic: 'iteration', level: 'info', iterationId, text: firstLine(summary, 300) });
      return;
    }
    case 'suggest': {
      const { title, reason, change } = action.improvement;
      const category = 'setting' in change ? 'settings' : 'role' in change ? 'prompt' : 'guidance';
      store.proposals.add({
        projectId: loop.projectId,
        loopId: loop.id,
        target: 'guidance',
        title,
        category,
        description: reason,
        change,
      });
      store.events.add(loop.id, { topic: 'proposal', level: 'info', text: `Self-improvement proposed: ${title}` });
      return;
    }
    case 'use-topic':
      store.topics.setStatus(action.topicId, 'used');
      return;
    case 'advance':
      store.loops.update(loop.id, { stage: action.stage });
      return;
  }
}

function spendAttempt(store: Store, loop: LoopRow, { taskId, reason }: Of<'spend-attempt'>): void {
  const { attempts, iterationId, shown, title } = store.tasks.get(loop.id, taskId);
  store.tasks.update(loop.id, taskId, { attempts: attempts + 1, reason });
  const text = `${shown ? taskId : title}: attempt ${attempts + 1} of ${loop.settings.attempts} failed. ${firstLine(reason, 300)}`;
  store.events.add(loop.id, { topic: 'task', level: 'bad', iterationId, text });
}

function ask(store: Store, loop: LoopRow, { taskId, judgment }: Of<'ask'>): void {
  const { outcome, work, iterationId: lastWriter } = store.tasks.get(loop.id, taskId);
  const { kind, question, context = '', options = [], recommendation = null } = judgment;
  if (kind === 'setup' && store.judgments.open(loop.id).some((open) => open.kind === 'setup')) {
    store.tasks.update(loop.id, taskId, { status: 'open', outcome: null });
    return;
  }
  const iterationId = outcome?.kind === 'worked' ? outcome.report.iterationId : lastWriter;
  const diff = judgment.diff ?? (work && kind !== 'plan' ? { from: work.base.tree, to: work.saved.tree } : null);
  const row = {
    loopId: loop.id,
    projectId: loop.projectId,
    taskId,
    iterationId,
    kind,
    question,
    context,
    options,
    recommendation,
    diff,
  };
  const { id } = store.judgments.add({ ...row, createdAt: Date.now() });
  store.tasks.update(loop.id, taskId, { status: 'waiting', outcome: null, reason: shorten(question, 300) });
  store.events.add(loop.id, {
    topic: 'judgment',
    level: 'attention',
    iterationId,
    text: `Judgment ${id}: ${shorten(question, 600)}`,
  });
}

function settle(store: Store, loop: LoopRow, { taskId, status, reason }: Of<'settle'>): void {
  const task = store.tasks.get(loop.id, taskId);
  store.tasks.update(loop.id, taskId, {
    status,
    reason,
    outcome: null,
    ...(status === 'done' && { memory: {}, work: null }),
  });
  store.tasks.recount(loop.id, taskId);
  if (task.kind === 'chore') return;
  if (status === 'done') {
    if (loop.idleIterations > 0) store.loops.update(loop.id, { idleIterations: 0 });
    if (task.proposalId !== null) store.proposals.setStatus(task.proposalId, 'applied');
  }
  if (task.shown && status !== 'skipped') {
    store.tallies.add(loop.projectId, 'task');
    if (status === 'done' && task.attempts === 0) store.tallies.add(loop.projectId, 'first-try');
  }
  const verb = { done: 'is done', failed: 'is parked', skipped: 'is left out' }[status];
  const level = status === 'failed' ? 'bad' : reason ? 'info' : 'quiet';
  store.events.add(loop.id, {
    topic: task.proposalId === null ? 'task' : 'proposal',
    level,
    text: `${task.shown ? taskId : task.title} ${verb}. ${reason}`.trim(),
  });
}
