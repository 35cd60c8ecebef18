import type { AgentFailure, TranscriptEntry } from '@ralphd/contracts';
import type { SessionEnd, SessionState, StreamParser } from '../adapter.ts';
import {
  type CliError,
  failureFromError,
  failureFromExit,
  failureFromNotice,
  needsPerson,
} from '../failure/classify.ts';
import { loginPrompt } from '../failure/wordings.ts';
import { newSessionState } from './session-state.ts';
import { clip, detached } from './text-limits.ts';

/**
 * The parser of a CLI that prints one JSON event per line. A vendor says only what its events mean.
 *
 * Events are the one input that Zod doesn't parse, as this is the hot path. Their values pass through `clip` and
 * `count`, and an event of an unexpected shape is kept as a raw line.
 */
export abstract class EventParser<Event> implements StreamParser {
  readonly state: SessionState = newSessionState();
  /** What the CLI's own error channel said last. A retry that succeeds takes it back. */
  private error: CliError | null = null;
  private usedTools = false;
  private lastRawLine = '';

  /** Null for an event that it doesn't know. */
  protected abstract translate(event: Event): TranscriptEntry[] | null;

  read(lines: string): TranscriptEntry[] {
    const entries: TranscriptEntry[] = [];
    for (const line of lines.split('\n')) {
      const trimmed = line.trim();
      if (!trimmed) continue;
      for (const entry of this.readEvent(trimmed) ?? [this.keepRaw(line)]) {
        if (entry.type === 'tool_call') this.usedTools = true;
        entries.push(entry);
      }
    }
    return entries;
  }

  failure(end: SessionEnd): AgentFailure | null {
    const { finished, finalText, tokens } = this.state;
    if (this.error) return failureFromError(this.error, end);
    const modelWasSilent = !this.usedTools && tokens.output === 0;
    const refusal = modelWasSilent ? failureFromNotice(finalText || this.lastRawLine, end.now) : null;
    return refusal ?? (finished ? null : failureFromExit(end));
  }

  /** Records the closing event, with its error if it has one. */
  protected finish(error: CliError | null): void {
    this.state.finished = true;
    this.setError(error);
  }

  protected setError(error: CliError | null): void {
    this.error = error;
    this.state.doomed = error !== null && needsPerson(error);
  }

  private readEvent(line: string): TranscriptEntry[] | null {
    if (!line.startsWith('{') || !line.endsWith('}')) return null;
    try {
      return this.translate(JSON.parse(line));
    } catch {
      return null;
    }
  }

  private keepRaw(line: string): TranscriptEntry {
    this.lastRawLine = detached(clip(line.trimEnd()));
    if (this.state.sessionId === null && loginPrompt.test(line)) this.setError({ message: this.lastRawLine });
    return { type: 'raw', text: this.lastRawLine };
  }
}
