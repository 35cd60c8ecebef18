import { asSentence, backOffMs, firstLine, nextProbeAt } from '@ralphd/core';
import type { LoopRow, Store } from '../store/index.ts';
import { loopAccount } from './dispatch.ts';
import type { Setback, Start } from './start.ts';

interface Moment {
  store: Store;
  loop: LoopRow;
  start: Start;
  now: number;
}

type Of<Kind extends Setback['kind']> = Extract<Setback, { kind: Kind }>;

/** By then a service has been out of reach for a few minutes, which is worth a notification. */
const failuresWorthTelling = 6;

/** Turns a step that came to nothing into a hold, a back-off or a pause. */
export function meetSetback(moment: Moment, setback: Setback, wasProbe: boolean): void {
  if (setback.kind === 'refused') meetRefusal(moment, setback, wasProbe);
  else if (setback.kind === 'environment-changed') holdLoop(moment, setback);
  else if (setback.kind === 'fault') meetFault(moment.store, moment.loop, setback);
}

/** The first fault is the one that the person is told of: the other lanes only meet it again. */
export function meetFault(store: Store, { id, intent }: LoopRow, { message, fatal }: Omit<Of<'fault'>, 'kind'>): void {
  if (intent.kind === 'halt' || intent.kind === 'abort') return;
  const reason = fatal ? message : `${message} Nothing is lost: mend that, then run \`ralphd loop resume ${id}\`.`;
  const halts = !fatal && intent.kind !== 'stop';
  store.loops.update(id, {
    intent: intent.kind === 'stop' ? { ...intent, now: true } : { kind: halts ? 'halt' : 'abort', reason },
  });
  store.events.add(id, { topic: 'loop', level: halts ? 'attention' : 'bad', text: reason });
}

function holdLoop({ store, loop, now }: Moment, { agent, message }: Of<'environment-changed'>): void {
  const account = loopAccount(loop.id);
  if (store.holds.find(account)) return;
  const fix = `Run \`ralphd loop resume ${loop.id}\` from the shell that you started it in, or release the hold to go on as things are.`;
  store.holds.add({ account, agent, kind: 'environment', message, fix, createdAt: now });
  store.events.add(loop.id, { topic: 'hold', level: 'attention', text: `On hold: ${message} ${fix}` });
}

function meetRefusal(moment: Moment, { agent, account, failure, fix }: Of<'refused'>, wasProbe: boolean): void {
  const { store, loop, start, now } = moment;
  const { kind } = failure;
  const message = firstLine(failure.message, 300);
  const hold = store.holds.find(account);
  const isHeld = kind === 'usage-limit' || kind === 'login' || kind === 'billing';
  // Agents that refresh one token at the same moment log each other out, so a first refused login gets a second try.
  if (!isHeld || (kind === 'login' && !hold && start.failuresBefore === 0)) {
    backOff(moment, isHeld ? 'crash' : 'overload', `${agent}: ${message}`);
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
    text: `${agent} is on hold: ${asSentence(message)} ${next}`,
  });
}

export function backOff({ store, loop, start, now }: Moment, cause: 'overload' | 'crash', reason: string): void {
  const failures = start.failuresBefore + 1;
  if (loop.backOff && loop.backOff.until > now && loop.backOff.failures >= failures) return;
  const wait = backOffMs(cause, start.failuresBefore, Math.random());
  store.loops.update(loop.id, { backOff: { until: now + wait, reason: `Backing off. ${reason}`, failures } });
  if (cause === 'crash') return;
  store.events.add(loop.id, {
    topic: 'hold',
    level: failures === failuresWorthTelling ? 'attention' : 'info',
    text: `${reason} Trying again in ${Math.round(wait / 1000)} s.`,
  });
}
