import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type AgentContext, adapters, type SessionState } from '@ralphd/agents';
import { type Access, type AgentFailure, combineAccess } from '@ralphd/contracts';
import { type AgentStep, type Choice, createSignalReader, milliseconds, type Signals } from '@ralphd/core';
import { isEqual } from 'es-toolkit';
import { limitsFor } from '../../engine/loop-view.ts';
import { ralphEnvFile } from '../../settings/ralph-env.ts';
import type { Session } from '../../store/index.ts';
import { readEnd } from '../../transcripts/log-file.ts';
import { type StepContext, shownId } from '../context.ts';
import { type SessionResult, watchSession } from './session.ts';
import { countTokens, recordUsage, type Usage, usageOf } from './usage.ts';

export interface AgentRequest {
  step: AgentStep;
  choice: Choice;
  agentContext: AgentContext;
  access: Access;
  iteration: { id: number; number: number };
  prompt: string;
  /** Serves the app beside the agent. */
  dev: string | null;
  resumed: Session | null;
}

export interface AgentRun extends SessionResult {
  state: Readonly<SessionState>;
  signals: Signals;
  failure: AgentFailure | null;
  usage: Usage;
  /** It stopped itself at what was left of the budget. */
  overBudget: boolean;
}

/** A dev server is reachable only from inside the launch that started it, so the agent is started by the same shell. */
const withDevServer = 'sh -c "$1" >"$TMPDIR/dev.log" 2>&1 </dev/null & echo $! >"$TMPDIR/dev.pid"; shift; exec "$@"';

/** One agent session, from its launch until nothing of it is left. */
export async function runAgent(context: StepContext, request: AgentRequest): Promise<AgentRun> {
  const { store, workplace, lane, task } = context;
  const { step, choice, iteration, prompt, dev, resumed } = request;
  const { folders, bus } = workplace.services;
  const { loop } = workplace;
  const { settings } = loop;
  const adapter = adapters[choice.agent];
  const limits = limitsFor(loop);
  const budgetUsd = limits.maxBudgetUsd === null ? undefined : limits.maxBudgetUsd - (loop.costUsd ?? 0);

  const laneProtected = !step.writes && (settings.sandbox === 'native' || settings.sandbox === 'docker');
  const files = folders.iteration({ loopId: loop.id, number: iteration.number });
  const promptFile = join(lane.box.given, 'prompt.md');
  const invocation = adapter.invocation({
    ...request.agentContext,
    ...choice,
    readOnly: !step.writes,
    laneProtected,
    resume: resumed?.id,
    args: choice.agent === loop.agent ? settings.agentArgs : [],
    budgetUsd,
    promptFile,
    scratchDir: lane.box.given,
  });
  const written = [
    { path: files.prompt, content: prompt },
    { path: files.stdout, content: '' },
    { path: promptFile, content: prompt },
  ];
  for (const { path, content } of [...written, ...invocation.files]) {
    mkdirSync(dirname(path), { recursive: true });
    // Writing over a file makes ext4 flush it first.
    rmSync(path, { force: true });
    writeFileSync(path, content);
  }
  if (invocation.model !== null) store.iterations.update(iteration.id, { model: invocation.model });

  const launched = await lane.launch({
    argv: dev === null ? invocation.argv : ['sh', '-c', withDevServer, 'sh', dev, ...invocation.argv],
    env: {
      ...invocation.env,
      RALPHD_ROLE: step.role,
      RALPHD_TASK_ID: shownId(task) ?? '',
      RALPHD_ITERATION: String(iteration.number),
      RALPHD_LANE: lane.box.id,
      // Prompts written for Santander's script find `.ralph/.env` through this.
      RALPH_LOCAL_DIR: join(lane.cwd, dirname(ralphEnvFile)),
    },
    access: combineAccess(request.access, { protected: laneProtected ? [lane.box.lane] : [] }),
    agent: choice.agent,
    stdinFile: files.prompt,
    stdoutFile: files.stdout,
    stderrFile: files.stderr,
  });
  const parser = adapter.createParser(resumed?.totals);
  const reader = createSignalReader(prompt);
  let told = { tokens: 0, todos: [] as unknown[] };
  let telling: Promise<void> = Promise.resolve();

  const result = await watchSession({
    launched,
    files,
    parser,
    signals: reader,
    signal: context.signal,
    limits: {
      totalMs: limits.timeoutMs,
      idleMs: limits.idleTimeoutMs,
      toolMs: Math.max(limits.idleTimeoutMs, milliseconds(settings.checkTimeout)),
    },
    endsWithSignal: adapter.reports === 'nothing',
    onOutput(activity) {
      context.show(activity);
      bus.emit('output', iteration.id);
    },
    onPulse(state, { todos, served }) {
      const now = { tokens: countTokens(state.tokens), todos };
      if (isEqual(now, told) && !served) return;
      const changed = !isEqual(now, told);
      told = now;
      telling = telling
        .then(async () => {
          if (served) context.liftHold();
          if (!changed) return;
          const usage = await usageOf(store, iteration.id, state);
          context.apply(() => {
            recordUsage(store, iteration.id, usage, false);
            store.iterations.update(iteration.id, { todos });
            store.events.add(loop.id, {
              topic: 'iteration',
              level: 'quiet',
              iterationId: iteration.id,
              text: `Iteration ${iteration.number} has moved on.`,
            });
          });
        })
        // Progress that can't be written now is written with the result.
        .catch(() => {});
    },
  });
  await telling;

  const { state } = parser;
  const exitCode = result.endedBy === 'linger' ? 0 : result.exit.code;
  const failure = parser.failure({ exitCode, stderr: await readEnd(files.stderr, 32 << 10), now: Date.now() });
  const usage = await usageOf(store, iteration.id, state);
  const overBudget = failure !== null && budgetUsd !== undefined && (usage.costUsd ?? 0) >= budgetUsd;
  return { ...result, state, failure, usage, overBudget, signals: reader.finish(state.finalText, shownId(task)) };
}
