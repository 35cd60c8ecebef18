import { backOffMs, firstLine, nextProbeAt } from '@ralphd/core';
import { type LoopRow, type Store, type TaskRow, urgencyOf } from '../store/index.ts';
import { loopAccount } from './dispatch.ts';
import { keyOf, type Setback, type Start, type StepResult } from './start.ts';

/** Takes a finished step off its lane: an outcome goes to the task's flow, and a setback to shared policy. */
export function recordResult(store: Store, start: Start, result: StepResult, now: number): void {
  const loop = store.loops.get(start.loopId);
  const task = store.tasks.find(loop.id, start.taskId);
  const probed = store.holds.list().find(({ probe }) => probe === keyOf(start));
  if (isSetback(result)) {
    if (task) requeue(store, task);
    meetSetback(store, loop, result, probed !== undefined, now);
  } else {
    if (task?.status === 'running') store.tasks.update(loop.id, task.id, { status: 'deciding', outcome: result });
    if (result.kind === 'setup-failed' && task) refund(store, task);
    if (result.kind === 'worked' && result.report.cutShort?.crashed)
      backOff(store, loop, 'crash', result.report.cutShort.reason, now);
    else if (result.kind === 'worked' && loop.backOff) store.loops.update(loop.id, { backOff: null });
  }
  if (probed) store.holds.update(probed.id, { probe: null });
}

function isSetback(result: StepResult): result is Setback {
  return ['interrupted', 'refused', 'environment-changed', 'fault'].includes(result.kind);
}

/** A landing that was recorded before its step could end has left its outcome already. */
export function requeue(store: Store, task: TaskRow): void {
  if (task.status !== 'running') return;
  store.tasks.update(task.loopId, task.id, {
    status: task.outcome ? 'deciding' : 'open',
    urgency: urgencyOf(task.step, task.iterationId !== null),
  });
  refund(store, task);
}

function refund(store: Store, { loopId, step }: TaskRow): void {
  if (step.kind === 'agent' && step.counts)
    store.loops.update(loopId, { spentIterations: store.loops.get(loopId).spentIterations - 1 });
}

function meetSetback(store: Store, loop: LoopRow, setback: Setback, wasProbe: boolean, now: number): void {
  switch (setback.kind) {
    case 'interrupted':
      return;
    case 'refused':
      meetRefusal(store, loop, setback, wasProbe, now);
      return;
    case 'environment-changed': {
      const account = loopAccount(loop.id);
      if (store.holds.find(account)) return;
      const fix = `Run \`ralphd loop resume ${loop.id}\` from the shell that you started it in, or release the hold to go on as things are.`;
      store.holds.add({
        account,
        agent: setback.agent,
        kind: 'environment',
        message: setback.message,
        fix,
        createdAt: now,
      });
      store.events.add(loop.id, { topic: 'hold', level: 'attention', text: `On hold: ${setback.message} ${fix}` });
      return;
    }
    case 'fault': {
      const reason = setback.fatal
        ? setback.message
        : `${setback.message} Nothing is lost: mend that, then resume the loop.`;
      if (loop.intent.kind !== 'stop')
        store.loops.update(loop.id, { intent: { kind: setback.fatal ? 'abort' : 'pause', reason } });
      store.events.add(loop.id, { topic: 'loop', level: setback.fatal ? 'bad' : 'attention', text: reason });
      return;
    }
  }
}

function meetRefusal(
  store: Store,
  loop: LoopRow,
  refusal: Extract<Setback, { kind: 'refused' }>,
  wasProbe: boolean,
  now: number,
): void {
  const { agent, account, failure, fix } = refusal;
  const { kind } = failure;
  const message = firstLine(failure.message, 300);
  const hold = store.holds.find(account);
  const isHeld = kind === 'usage-limit' || kind === 'login' || kind === 'billing';
  // Agents that refresh one token at the same moment log each other out, so a first refused login gets a second try.
  if (!isHeld || (kind === 'login' && !hold && !loop.backOff)) {
    backOff(store, loop, isHeld ? 'crash' : 'overload', `${agent}: ${message}`, now);
    return;
  }
  if (hold && !wasProbe) return;
  const failedProbes = hold ? hold.failedProbes + 1 : 0;
  const fields = { kind, message, fix, failedProbes, until: nextProbeAt(failure, failedProbes, now, Math.random()) };
  if (hold) store.holds.update(hold.id, fields);
  else store.holds.add({ ...fields, account, agent, createdAt: now });
  const next = kind === 'usage-limit' ? `ralphd tries it again at ${new Date(fields.until).toLocaleString()}.` : fix;
  store.events.add(loop.id, {
    topic: 'hold',
    level: hold?.kind === kind ? 'quiet' : 'attention',
    text: `${agent} is on hold: ${message} ${next}`,
  });
}

function backOff(store: Store, loop: LoopRow, cause: 'overload' | 'crash', reason: string, now: number): void {
  const failures = loop.backOff?.failures ?? 0;
  const wait = backOffMs(cause, failures, Math.random());
  store.loops.update(loop.id, {
    backOff: { until: now + wait, reason: `Backing off. ${reason}`, failures: failures + 1 },
  });
  if (cause === 'overload')
    store.events.add(loop.id, {
      topic: 'hold',
      level: 'info',
      text: `${reason} Trying again in ${Math.round(wait / 1000)} s.`,
    });
}
