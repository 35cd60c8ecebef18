import { adapters } from '@ralphd/agents';
import type { Access, AgentName } from '@ralphd/contracts';
import type { AgentStep } from '@ralphd/core';
import { planFiles, readPlan } from '@ralphd/task-lists';
import type { Setback, Start, StepResult } from '../../engine/start.ts';
import type { StepContext } from '../context.ts';
import { prepareLane } from '../lanes/prepare-lane.ts';
import { startingPoint } from '../lanes/saved-work.ts';
import { collectAgentScreenshots } from '../lanes/screenshots.ts';
import { writePrompt } from './briefing.ts';
import { closeIteration, openIteration } from './iteration-record.ts';
import { countOpenListTasks, offerOwnChoice, readOwnChoice, readStopFile, stopFilesIn } from './lane-messages.ts';
import { changesOnlyNotes } from './only-notes.ts';
import { runAgent } from './run-agent.ts';
import { endingOf } from './session-ending.ts';
import { takeWork } from './take-work.ts';

/** One iteration: a lane made ready, a prompt, a session, and whatever it left, saved. */
export async function agentStep(
  context: StepContext,
  step: AgentStep,
  agent: NonNullable<Start['agent']>,
): Promise<StepResult> {
  const { store, workplace, lane, task, signal } = context;
  const { choice } = agent;
  const adapter = adapters[choice.agent];
  const { settings } = workplace.loop;
  const agentContext = await (await workplace.reach()).sessionContext(choice.agent, settings, lane.cwd, step.writes);

  const start = await startingPoint(workplace, task.work);
  start.tree = await withDraftPlan(context, start.tree);
  const [setupFailure, { payer, ...access }] = await Promise.all([
    prepareLane(context, start.tree, start.base, 'agent'),
    adapter.access(agentContext),
  ]);
  // With saved work the fault may be the agent's own, and it needs the lane to mend it.
  if (setupFailure && task.work === null)
    return { kind: 'setup-failed', command: setupFailure.command, excerpt: setupFailure.excerpt };
  const changed = await environmentChange(context, choice.agent, access, payer);
  if (changed) return changed;
  await offerOwnChoice(context);

  const notes = step.role === 'resolver' ? [] : store.notes.undelivered(workplace.loopId);
  const prompt = await writePrompt(context, step, start, notes);
  const dev = step.writes && task.kind !== 'plan' ? (await workplace.commandsAt(start.tree)).dev : null;
  const { session } = task;
  const resumed =
    step.resumes && adapter.resumes && session?.agent === choice.agent && session.role === step.role ? session : null;
  const stopFiles = stopFilesIn(context);
  signal.throwIfAborted();

  const iteration = openIteration(context, step, choice.agent, start, notes);
  const run = await runAgent(context, { step, choice, agentContext, access, iteration, prompt, dev, resumed });
  const taken = step.writes ? await takeWork(workplace, lane, task, { ...start, number: iteration.number }) : undefined;
  const ending = endingOf(run, { settings, agent, wasResumed: resumed !== null, laneLost: taken === null });
  if (taken) await collectAgentScreenshots(context, iteration.id, iteration.startedAt);
  const openListTasks = taken ? await countOpenListTasks(context, taken.tree) : 0;
  const plan = taken && task.kind === 'plan' ? await readPlan(workplace.site.readerOf(taken.tree)) : null;

  closeIteration(context, {
    step,
    iteration,
    run,
    ending,
    taken: taken ?? null,
    resumed,
    plan: plan && 'plan' in plan ? plan.plan : null,
    ownChoice: taken ? await readOwnChoice(context) : undefined,
    stop: taken ? await readStopFile(context, stopFiles, openListTasks) : undefined,
  });
  if (ending.kind === 'setback') return ending.setback;
  if (ending.kind === 'normal') context.liftHold();

  const { proposals: _, ...signals } = run.signals;
  return {
    kind: 'worked',
    report: {
      ...signals,
      claim: ending.kind === 'normal' && signals.ask === null && (signals.claim || taken?.ticked === true),
      iterationId: iteration.id,
      finalText: step.writes ? '' : run.state.finalText,
      todos: run.todos,
      changed: (taken ? taken.work : task.work) !== null,
      onlyNotes: await changesOnlyNotes(workplace, taken ? taken.work : task.work),
      cutShort: ending.kind === 'cut-short' ? ending.cutShort : null,
      denials: run.state.denials,
      openListTasks,
      planFaults: plan && 'faults' in plan ? plan.faults : [],
    },
  };
}

/** A planner starts from the plan as the person has edited it; or, replanning, from the list in the checkout. */
async function withDraftPlan({ store, workplace, task }: StepContext, tree: string): Promise<string> {
  if (task.kind !== 'plan') return tree;
  const draft = store.loops.plan(workplace.loopId);
  // After a faulty try the planner's own files are what it must repair.
  if (task.work !== null && (draft === null || task.memory.answer === undefined)) return tree;
  return draft ? workplace.site.editTree(tree, planFiles(draft)) : tree;
}

/** A loop that has lost a variable, or whose bill would go to someone else, waits for its user. */
async function environmentChange(
  { store, workplace }: StepContext,
  agent: AgentName,
  own: Access,
  payer: string,
): Promise<Setback | null> {
  const { settings, expectations, id } = workplace.loop;
  const reach = await workplace.reach();
  const passed = { ...(await reach.access(settings, 'work')).env, ...own.env };
  const expected = expectations[agent];
  const lost = expected?.variables.filter((name) => !(name in passed) && !(name in reach.env)) ?? [];
  if (lost.length > 0) return { kind: 'environment-changed', agent, message: `The loop has lost ${lost.join(', ')}.` };
  if (expected && expected.payer !== payer)
    return { kind: 'environment-changed', agent, message: `Who pays has changed, from ${expected.payer} to ${payer}.` };
  const variables = Object.keys(passed).filter((name) => name in reach.env && passed[name] === reach.env[name]);
  if (!expected || variables.some((name) => !expected.variables.includes(name)))
    store.loops.update(id, { expectations: { ...expectations, [agent]: { variables, payer } } });
  return null;
}
