import type { AgentFailure, FailureKind, Tokens, TranscriptEntry } from '@ralphd/contracts';
import type { SessionEnd } from '../adapter.ts';
import { notice, type ToolInput, type ToolTable, todo, toolCall, toolResult } from '../stream/entries.ts';
import { EventParser } from '../stream/event-parser.ts';
import { clip, keepEnd, wordsLimit } from '../stream/text-limits.ts';
import { count } from '../stream/tokens.ts';

/** The parts of Gemini CLI's `stream-json` events that ralphd reads. */
type GeminiEvent =
  | { type: 'init'; session_id?: string; model?: string }
  | { type: 'message'; role?: string; content?: string }
  | { type: 'tool_use'; tool_id?: string; tool_name?: string; parameters?: Parameters }
  | { type: 'tool_result'; tool_id?: string; status?: string; output?: string; error?: Problem }
  | { type: 'error'; severity?: string; message?: string }
  | { type: 'result'; status?: string; error?: Problem; stats?: Stats & { models?: Record<string, Stats> } };

type Parameters = ToolInput & { todos?: { description?: string; status?: string }[] };

interface Problem {
  type?: string;
  message?: string;
}

interface Stats {
  total_tokens?: number;
  input_tokens?: number;
  output_tokens?: number;
  cached?: number;
}

const tools: ToolTable = new Map([
  ['run_shell_command', ['shell', 'command']],
  ['read_file', ['read', 'file_path']],
  ['read_many_files', ['read', 'include']],
  ['list_directory', ['search', 'dir_path']],
  ['glob', ['search', 'pattern']],
  ['grep_search', ['search', 'pattern']],
  ['write_file', ['edit', 'file_path']],
  ['replace', ['edit', 'file_path']],
  ['web_fetch', ['web', 'prompt']],
  ['google_web_search', ['web', 'query']],
  ['write_todos', ['plan', '']],
]);

/** Its own codes, then HTTP statuses modulo 256. */
const exitKinds = new Map<number | null, FailureKind>([
  [41, 'login'],
  ...[42, 44, 52, 55].map((code) => [code, 'setup'] as const),
  [401 % 256, 'login'],
  [404 % 256, 'setup'],
  ...[429, 500, 502, 503, 504].map((status) => [status % 256, 'overload'] as const),
]);

export class GeminiParser extends EventParser<GeminiEvent> {
  private answered = false;
  private lastError = '';
  private lastCall = '';

  override failure(end: SessionEnd): AgentFailure | null {
    const failure = super.failure(end);
    return failure?.kind === 'crash' ? { ...failure, kind: exitKinds.get(end.exitCode) ?? 'crash' } : failure;
  }

  protected translate(event: GeminiEvent): TranscriptEntry[] | null {
    const { state } = this;
    switch (event.type) {
      case 'init':
        state.sessionId = clip(event.session_id) || null;
        state.model = clip(event.model) || null;
        return [];
      case 'message': {
        if (event.role !== 'assistant') return [];
        const text = clip(event.content, wordsLimit);
        this.answered = true;
        // Cut in big steps, so that a flood of small pieces isn't copied for each of them.
        state.finalText += text;
        if (state.finalText.length > 2 * wordsLimit) state.finalText = keepEnd(state.finalText, wordsLimit);
        return [{ type: 'text', text, continues: true }];
      }
      case 'tool_use':
        return this.toolUse(event.tool_id, event.tool_name, event.parameters);
      case 'tool_result':
        if (event.error?.type === 'policy_violation') state.denials.push(this.lastCall);
        return [toolResult(event.tool_id, event.status === 'success', event.output ?? event.error?.message)];
      case 'error':
        this.lastError = clip(event.message);
        return [notice(event.severity === 'error' ? 'error' : 'warning', event.message)];
      case 'result':
        return this.result(event);
      default:
        return null;
    }
  }

  private toolUse(id: unknown, name: unknown, parameters?: Parameters): TranscriptEntry[] {
    this.answered = true;
    this.state.finalText = '';
    this.lastCall = clip(parameters?.command ?? name);
    const call = toolCall(tools, id, name, parameters);
    if (name !== 'write_todos' || !Array.isArray(parameters?.todos)) return [call];
    const todos = parameters.todos.filter((item) => item.status !== 'cancelled');
    return [call, { type: 'todos', todos: todos.map((item) => todo(item.description, item.status)) }];
  }

  private result({ status, error, stats = {} }: Extract<GeminiEvent, { type: 'result' }>): TranscriptEntry[] {
    this.state.tokens = tokensOf(stats);
    // `auto` routes between models. The one that did the most work stands for the session.
    const [busiest] = Object.entries(stats.models ?? {}).sort(
      ([, a], [, b]) => count(b.total_tokens) - count(a.total_tokens),
    );
    this.state.model = busiest?.[0] ?? this.state.model;
    if (status !== 'success') {
      const message = clip(error?.message) || this.lastError || 'The session failed.';
      this.finish({ message });
      return [notice('error', message)];
    }
    // Given a prompt that is too long, it sends nothing and reports success.
    const sentNothing = stats.total_tokens === 0 && !this.answered;
    this.finish(sentNothing ? { kind: 'context', message: 'Gemini sent no request: the prompt is too long.' } : null);
    return [];
  }
}

function tokensOf(stats: Stats): Tokens {
  const [input, cacheRead] = [count(stats.input_tokens), count(stats.cached)];
  // Thinking is billed as output, and shows only in the total.
  const output = Math.max(count(stats.output_tokens), count(stats.total_tokens) - input);
  return { input: count(input - cacheRead), output, cacheRead, cacheWrite: 0 };
}
