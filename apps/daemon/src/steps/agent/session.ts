import { statSync, watch } from 'node:fs';
import type { SessionState, StreamParser } from '@ralphd/agents';
import type { Activity, LaneActivity, Todo, TranscriptEntry } from '@ralphd/contracts';
import { activityOf, firstLine, type SignalReader } from '@ralphd/core';
import type { Exit, Launched } from '@ralphd/sandbox';
import type { IterationFiles } from '../../folders.ts';
import { readLines } from '../../transcripts/lines.ts';
import { withLog } from '../../transcripts/log-file.ts';

/** V8 frees a string under 128 KB cheaply, which keeps memory flat in a flood. */
const readSize = 120 << 10;
const pulseMs = 250;
/** How long an agent that has finished gets to exit by itself. */
const lingerMs = 3000;

export interface SessionWatch {
  launched: Launched;
  files: IterationFiles;
  parser: StreamParser;
  signals: SignalReader;
  signal: AbortSignal;
  limits: { totalMs: number; idleMs: number; toolMs: number };
  /** For an agent with no closing event: a closing signal followed by silence is its end. */
  endsWithSignal: boolean;
  onOutput(activity: Partial<LaneActivity>): void;
  /** Every second or so while it runs. `served`: the model has called a tool. */
  onPulse(state: Readonly<SessionState>, progress: { todos: Todo[]; served: boolean }): void;
}

export interface SessionResult {
  exit: Exit;
  /** Why ralphd ended it. Null if it exited by itself. */
  endedBy: 'interrupt' | 'timeout' | 'idle' | 'linger' | 'doom' | null;
  todos: Todo[];
  timeByActivity: Partial<Record<Activity, number>>;
}

/** Follows an agent's log until the agent and everything that it started are gone, and holds it to its limits. */
export async function watchSession(session: SessionWatch): Promise<SessionResult> {
  const { launched, files, parser, signal, limits } = session;
  const progress = new Progress(session.signals);
  let endedBy: SessionResult['endedBy'] = null;
  const end = (cause: NonNullable<SessionResult['endedBy']>): void => {
    endedBy ??= cause;
    launched.end();
  };
  const interrupt = (): void => end(parser.state.finished ? 'linger' : 'interrupt');

  // Time is counted in pulses, so that a laptop's sleep runs no timeout out.
  const clock = { total: 0, quiet: 0, finished: 0, bytes: 0 };
  let wake = (): void => {};
  const pulse = setInterval(() => {
    const bytes = sizeOf(files.stdout) + sizeOf(files.stderr);
    const { finished, finalText } = parser.state;
    clock.total += pulseMs;
    clock.quiet = bytes === clock.bytes ? clock.quiet + pulseMs : 0;
    clock.finished = finished ? clock.finished + pulseMs : 0;
    clock.bytes = bytes;
    const signedOff =
      session.endsWithSignal && clock.quiet >= lingerMs && /<\/promise>\s*$/i.test(finalText.slice(-200));
    if (clock.finished >= lingerMs || signedOff) end('linger');
    else if (!finished && clock.total >= limits.totalMs) end('timeout');
    else if (!finished && clock.quiet >= (progress.openCalls.size > 0 ? limits.toolMs : limits.idleMs)) end('idle');
    if (clock.total % 1000 === 0) session.onPulse(parser.state, progress);
    wake();
  }, pulseMs);
  const watcher = watchQuietly(files.stdout, () => wake());
  signal.addEventListener('abort', interrupt);
  if (signal.aborted) interrupt();
  let exit: Exit | undefined;
  void launched.exited.then((result) => {
    exit = result;
    wake();
  });

  try {
    return await withLog(files.stdout, async (log) => {
      for (let position = 0; ; ) {
        const woken = new Promise<void>((resolve) => {
          wake = resolve;
        });
        const exited = exit;
        const lines = await readLines(log, position, readSize, exited !== undefined);
        if (lines) {
          position = lines.end;
          session.onOutput(progress.take(parser.read(lines.bytes.toString())));
          if (parser.state.doomed && !exit) end('doom');
        }
        // An agent that opens `/dev/stdout` anew empties its log.
        else if ((await log.size()) < position) position = 0;
        else if (exited) return { exit: exited, endedBy, todos: progress.todos, timeByActivity: progress.times() };
        else await woken;
      }
    });
  } finally {
    clearInterval(pulse);
    watcher?.close();
    signal.removeEventListener('abort', interrupt);
    if (!exit) launched.end();
    await launched.exited;
  }
}

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

/** A system that has run out of watches still gets the pulse. */
function watchQuietly(path: string, onChange: () => void): { close(): void } | null {
  try {
    return watch(path, onChange).on('error', () => {});
  } catch {
    return null;
  }
}

/** What the entries so far say about the agent's work. */
class Progress {
  todos: Todo[] = [];
  served = false;
  readonly openCalls = new Set<string>();
  private activity: Activity = 'thinking';
  private since = performance.now();
  private readonly spent: Partial<Record<Activity, number>> = {};

  constructor(private readonly signals: SignalReader) {}

  take(entries: TranscriptEntry[]): Partial<LaneActivity> {
    let latest: TranscriptEntry | undefined;
    let activity = this.activity;
    for (const entry of entries) {
      if (entry.type === 'text') this.signals.add(entry.text, entry.continues ?? false);
      else if (entry.type === 'todos') this.todos = entry.todos;
      else if (entry.type === 'tool_call') this.openCalls.add(entry.id);
      else if (entry.type === 'tool_result') this.openCalls.delete(entry.id);
      if (entry.type === 'text' || entry.type === 'tool_call') latest = entry;
      this.served ||= entry.type === 'tool_call';
      activity = activityOf(entry) ?? activity;
    }
    if (activity !== this.activity) this.times();
    this.activity = activity;
    if (latest?.type === 'tool_call')
      return { activity, preview: firstLine(`${latest.name} ${latest.subject.slice(0, 400)}`, 200) };
    if (latest?.type === 'text')
      return { activity, preview: firstLine(latest.text.slice(-400).trimEnd().split('\n').at(-1) ?? '', 200) };
    return { activity };
  }

  times(): Partial<Record<Activity, number>> {
    const now = performance.now();
    this.spent[this.activity] = (this.spent[this.activity] ?? 0) + Math.round(now - this.since);
    this.since = now;
    return this.spent;
  }
}
