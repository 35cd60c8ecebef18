import type { Tokens, TranscriptEntry } from '@ralphd/contracts';
import { parse } from 'shell-quote';
import { notice, type ToolInput, type ToolTable, todo, toolCall, toolResult } from '../stream/entries.ts';
import { EventParser } from '../stream/event-parser.ts';
import { clip, wordsLimit } from '../stream/text-limits.ts';
import { count, noTokens, subtractTokens } from '../stream/tokens.ts';

/** The parts of the events of `codex exec --json` that ralphd reads. */
type CodexEvent =
  | { type: 'thread.started'; thread_id?: string }
  | { type: 'turn.started' }
  | { type: 'item.started' | 'item.updated' | 'item.completed'; item: Item }
  | { type: 'error'; message?: string }
  | { type: 'turn.completed'; usage?: Usage }
  | { type: 'turn.failed'; error?: { message?: string } };

type Item = { id?: string; status?: string } & (
  | { type: 'agent_message' | 'reasoning'; text?: string }
  | { type: 'error'; message?: string }
  | { type: 'todo_list'; items: { text?: string; completed?: boolean }[] }
  | { type: 'command_execution'; command: string; aggregated_output?: string; exit_code?: number | null }
  | { type: 'file_change'; changes: { path?: string; kind?: string }[] }
  | { type: 'web_search'; query?: string }
  | {
      type: 'mcp_tool_call';
      server?: string;
      tool?: string;
      arguments?: ToolInput;
      result?: { content?: unknown } | null;
      error?: { message?: string } | null;
    }
);

interface Usage {
  input_tokens?: number;
  cached_input_tokens?: number;
  cache_write_input_tokens?: number;
  output_tokens?: number;
}

const tools: ToolTable = new Map([
  ['command_execution', ['shell', 'command']],
  ['file_change', ['edit', 'paths']],
  ['web_search', ['web', 'query']],
]);

export class CodexParser extends EventParser<CodexEvent> {
  /** Tool calls that have been shown and have no result yet. Some versions report only the end of a call. */
  private readonly open = new Set<string | undefined>();

  constructor(private readonly resumed: Tokens = noTokens) {
    super();
  }

  protected translate(event: CodexEvent): TranscriptEntry[] | null {
    switch (event.type) {
      case 'item.started':
      case 'item.updated':
      case 'item.completed':
        if (event.item.type !== 'error') this.setError(null);
        return this.item(event.item, event.type === 'item.completed');
      case 'thread.started':
        this.state.sessionId = clip(event.thread_id) || null;
        return [];
      case 'turn.started':
        return [];
      case 'error':
        this.setError({ message: clip(event.message) });
        return [notice('warning', event.message)];
      case 'turn.completed':
        this.state.tokens = subtractTokens(tokensOf(event.usage ?? {}), this.resumed);
        this.finish(null);
        return [];
      case 'turn.failed': {
        const message = clip(event.error?.message) || 'The turn failed.';
        this.finish({ message });
        return [notice('error', message)];
      }
      default:
        return null;
    }
  }

  private item(item: Item, completed: boolean): TranscriptEntry[] | null {
    switch (item.type) {
      case 'agent_message':
        if (!completed) return [];
        this.state.finalText = clip(item.text, wordsLimit);
        return [{ type: 'text', text: this.state.finalText }];
      case 'reasoning':
        return completed ? [{ type: 'thinking', text: clip(item.text, wordsLimit) }] : [];
      case 'error':
        return [notice('warning', item.message)];
      case 'todo_list':
        return [{ type: 'todos', todos: item.items.map((it) => todo(it.text, it.completed && 'completed')) }];
      case 'command_execution': {
        const command = withoutShell(item.command);
        if (completed && item.status === 'declined') this.state.denials.push(clip(command));
        return this.tool(item, completed, item.type, { command }, item.aggregated_output);
      }
      case 'file_change':
        return this.tool(item, completed, item.type, { paths: item.changes.map((it) => it.path).join(', ') }, '');
      case 'web_search':
        return this.tool(item, completed, item.type, { query: item.query }, '');
      case 'mcp_tool_call': {
        const name = `mcp__${item.server}__${item.tool}`;
        return this.tool(item, completed, name, item.arguments, item.error?.message ?? item.result?.content);
      }
      default:
        return null;
    }
  }

  private tool(item: Item, completed: boolean, name: string, input?: ToolInput, output?: unknown): TranscriptEntry[] {
    const entries = this.open.has(item.id) ? [] : [toolCall(tools, item.id, name, input)];
    if (entries.length > 0) this.state.finalText = '';
    this.open.add(item.id);
    if (!completed) return entries;
    this.open.delete(item.id);
    return [...entries, toolResult(item.id, item.status !== 'failed' && item.status !== 'declined', output)];
  }
}

/** Codex shows `npm test` as `/bin/bash -lc 'npm test'`. */
function withoutShell(command: string): string {
  const quoted = /^\S*sh -l?c (.*)$/s.exec(command)?.[1];
  if (!quoted || quoted.includes('${')) return quoted ?? command;
  const [script, ...more] = parse(quoted, (name) => `$${name}`);
  return typeof script === 'string' && more.length === 0 ? script : command;
}

function tokensOf(usage: Usage): Tokens {
  const cacheRead = count(usage.cached_input_tokens);
  const cacheWrite = count(usage.cache_write_input_tokens);
  const input = count(count(usage.input_tokens) - cacheRead - cacheWrite);
  return { input, output: count(usage.output_tokens), cacheRead, cacheWrite };
}
