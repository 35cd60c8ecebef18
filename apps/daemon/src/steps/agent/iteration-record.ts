import { addTokens, noTokens } from '@ralphd/agents';
import type { AgentName, IterationResult, Plan } from '@ralphd/contracts';
import { type AgentStep, firstLine, type Intent, keepingDone, listedTask, shorten } from '@ralphd/core';
import type { Revision } from '@ralphd/workspace';
import type { NoteRow, OwnChoice, Session } from '../../store/index.ts';
import { type StepContext, shownId } from '../context.ts';
import type { AgentRun } from './run-agent.ts';
import type { Ending } from './session-ending.ts';
import type { TakenWork } from './take-work.ts';
import { addTimes, recordUsage } from './usage.ts';

export interface OpenIteration {
  id: number;
  number: number;
  agent: AgentName;
  startedAt: number;
}

/** From here until it is closed, the lane holds work that recovery must save. */
export function openIteration(
  context: StepContext,
  step: AgentStep,
  agent: AgentName,
  start: { base: Revision; tree: string },
  notes: NoteRow[],
): OpenIteration {
  const { store, workplace, task, lane } = context;
  const iteration = store.transaction(() => {
    const { id: loopId, projectId, iterations } = workplace.loop;
    const opened = { number: iterations + 1, agent, startedAt: Date.now() };
    const id = store.iterations.add({
      ...opened,
      loopId,
      projectId,
      lane: lane.number,
      role: step.role,
      taskId: task.id,
      taskShown: task.shown,
      title: task.title,
      startTree: start.tree,
      head: start.base,
      tokens: noTokens,
      checks: [],
      todos: [],
      timeByActivity: {},
      result: 'running',
    });
    store.loops.update(loopId, { iterations: opened.number });
    store.tallies.add(projectId, 'iteration');
    const subject = task.shown ? `${task.id}: ${task.title}` : task.title;
    store.events.add(loopId, {
      topic: 'iteration',
      level: 'info',
      iterationId: id,
      text: `Iteration ${opened.number}, ${step.role} (${agent}): ${subject}`,
    });
    if (!step.writes) return { id, ...opened };
    store.tasks.update(loopId, task.id, { iterationId: id });
    store.notes.deliver(
      notes.map((note) => note.id),
      id,
    );
    if (notes.length > 0)
      store.events.add(loopId, {
        topic: 'note',
        level: 'info',
        iterationId: id,
        text: `Iteration ${opened.number} has the steering note.`,
      });
    return { id, ...opened };
  });
  context.show({
    iterationId: iteration.id,
    role: step.role,
    taskId: shownId(task),
    activity: 'thinking',
    preview: '',
    startedAt: iteration.startedAt,
  });
  return iteration;
}

interface Closing {
  step: AgentStep;
  iteration: OpenIteration;
  run: AgentRun;
  ending: Ending;
  taken: TakenWork | null;
  resumed: Session | null;
  plan: Plan | null;
  ownChoice: OwnChoice | undefined;
  stop: Intent | undefined;
}

/** Everything that an iteration leaves behind, in one transaction. */
export function closeIteration(context: StepContext, closing: Closing): void {
  const { store, workplace, task } = context;
  const { step, iteration, run, ending, taken, ownChoice, stop } = closing;
  store.transaction(() => {
    recordUsage(store, iteration.id, run.usage, true);
    const { loop } = workplace;
    const summary = ending.kind === 'normal' ? run.signals.summary : ending.text;
    const { todos, timeByActivity } = run;
    store.iterations.update(iteration.id, {
      result: resultOf(closing),
      summary,
      todos,
      timeByActivity,
      tree: taken?.tree ?? null,
      endedAt: Date.now(),
    });
    store.tasks.update(loop.id, task.id, { session: sessionOf(closing), ...(taken && { work: taken.work }) });

    const countsForStall = step.writes && step.counts && ending.kind !== 'setback' && run.signals.ask === null;
    store.loops.update(loop.id, {
      timeByActivity: addTimes(loop.timeByActivity, timeByActivity),
      ownChoice,
      ...(countsForStall && { idleIterations: taken?.progressed ? 0 : loop.idleIterations + 1 }),
      ...(stop && loop.intent.kind === 'run' && { intent: stop }),
    });
    if (closing.plan) store.loops.savePlan(loop.id, keepingDone(closing.plan, store.loops.plan(loop.id)));
    if (ending.kind !== 'normal') store.notes.takeBack(loop.id, iteration.id);
    if (ending.kind === 'cut-short')
      store.tallies.add(loop.projectId, 'failure', 1, ending.result === 'crashed' ? 'The agent crashed' : ending.text);
    takeSuggestions(context, closing);

    const denied =
      run.state.denials.length > 0
        ? ` Its own permissions refused: ${shorten(run.state.denials.join(', '), 200)}.`
        : '';
    const level = ending.kind === 'cut-short' || denied ? 'bad' : ending.kind === 'setback' ? 'info' : 'quiet';
    const text = `Iteration ${iteration.number} ended. ${firstLine(summary, 300)}${denied}`;
    store.events.add(loop.id, { topic: 'iteration', level, iterationId: iteration.id, text });
  });
  workplace.services.bus.emit('output', iteration.id);
}

function resultOf({ step, run, ending, taken }: Closing): IterationResult {
  if (ending.kind !== 'normal') return ending.result;
  if (run.signals.ask) return 'asked';
  if (!step.writes) return 'reported';
  return taken?.work ? 'kept' : 'no-change';
}

/** Only a session that ended well is worth resuming; one that was refused outright keeps the session it meant to resume. */
function sessionOf({ step, iteration, run, ending, resumed }: Closing): Session | null {
  const { sessionId: id, tokens, costUsd } = run.state;
  if (ending.kind !== 'normal' || id === null)
    return ending.kind === 'setback' && ending.setback.kind === 'refused' ? resumed : null;
  const before = resumed?.totals ?? { tokens: noTokens, costUsd: 0 };
  const totals = {
    tokens: addTokens(before.tokens, tokens),
    costUsd: costUsd === null ? null : (before.costUsd ?? 0) + costUsd,
  };
  return { agent: iteration.agent, role: step.role, id, totals };
}

/** Proposals are queued, and tasks that the agent added to the list are imported. */
function takeSuggestions({ store, workplace }: StepContext, { iteration, run, taken }: Closing): void {
  const { id: loopId, projectId, settings } = workplace.loop;
  for (const proposal of settings.proposals ? run.signals.proposals : []) {
    const { repeats, title } = store.proposals.add({ ...proposal, projectId, loopId, target: 'code' });
    store.events.add(loopId, {
      topic: 'proposal',
      level: repeats > 1 ? 'quiet' : 'info',
      iterationId: iteration.id,
      text: `Proposed: ${title}`,
    });
  }
  for (const spec of taken?.newTasks.filter(({ id }) => !store.tasks.find(loopId, id)) ?? []) {
    store.tasks.add(loopId, listedTask(spec), { origin: 'agent' });
    store.events.add(loopId, {
      topic: 'task',
      level: 'info',
      iterationId: iteration.id,
      text: `The agent added ${spec.id}: ${spec.title}`,
    });
  }
  if (taken && taken.newTasks.length > 0) store.tasks.recount(loopId);
}
