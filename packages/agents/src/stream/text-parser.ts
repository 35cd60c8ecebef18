import type { TranscriptEntry } from '@ralphd/contracts';
import type { StreamParser } from '../adapter.ts';
import { failureFromExit, failureFromNotice } from '../failure/classify.ts';
import { newSessionState } from './session-state.ts';
import { cutPoint, keepEnd, outputLimit, wordsLimit } from './text-limits.ts';

/** The parser of an agent whose whole stdout is its own words. */
export function createTextParser(): StreamParser {
  const state = newSessionState();
  return {
    state,
    read(lines) {
      state.finalText = keepEnd(lines.length > outputLimit ? lines : state.finalText + lines);
      const entries: TranscriptEntry[] = [];
      for (let start = 0; start < lines.length; ) {
        const end = cutPoint(lines, start + wordsLimit);
        entries.push({ type: 'text', text: lines.slice(start, end), continues: true });
        start = end;
      }
      return entries;
    },
    failure(end) {
      // In text mode a CLI prints its refusal on stdout, in place of an answer.
      const refusal = /^[^\n<]{1,400}$/.exec(state.finalText.trim())?.[0] ?? '';
      if (end.exitCode !== 0) return failureFromExit({ ...end, stderr: `${end.stderr}\n${refusal}` });
      if (state.finalText.trim()) return failureFromNotice(refusal, end.now);
      // After a success, any other error on stderr may be the project's own.
      const notice = failureFromNotice(end.stderr, end.now);
      return notice?.kind === 'usage-limit' ? notice : null;
    },
  };
}
