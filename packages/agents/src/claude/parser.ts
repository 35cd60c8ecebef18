import type { Todo, TranscriptEntry } from '@ralphd/contracts';
import { notice, todo, toolCall, toolResult } from '../stream/entries.ts';
import { EventParser } from '../stream/event-parser.ts';
import { clip, wordsLimit } from '../stream/text-limits.ts';
import { count } from '../stream/tokens.ts';
import { kindOfCodes, noise, tools } from './codes.ts';
import type {
  AssistantEvent,
  Block,
  ClaudeEvent,
  RateLimit,
  ResultEvent,
  SystemEvent,
  TaskChange,
  UserEvent,
} from './events.ts';
import { type Totals, UsageMeter } from './usage.ts';

export class ClaudeParser extends EventParser<ClaudeEvent> {
  private readonly meter: UsageMeter;
  private readonly tasks = new Map<string, Todo>();
  private refusal: RateLimit | null = null;
  private apiError: { code: string; message: string } | null = null;
  private canRefreshLogin = false;

  constructor(resumed?: Totals) {
    super();
    this.meter = new UsageMeter(this.state, resumed);
  }

  protected translate(event: ClaudeEvent): TranscriptEntry[] | null {
    switch (event.type) {
      case 'assistant':
        return this.assistant(event);
      case 'user':
        return this.user(event);
      case 'system':
        return this.system(event);
      case 'rate_limit_event':
        return this.rateLimit(event.rate_limit_info);
      case 'result':
        return this.result(event);
      case 'stream_event':
      case 'tool_progress':
      case 'tool_use_summary':
      case 'keep_alive':
        return [];
      default:
        return null;
    }
  }

  private system(event: SystemEvent): TranscriptEntry[] | null {
    switch (event.subtype) {
      case 'init':
        this.state.sessionId = clip(event.session_id) || null;
        this.state.model = clip(event.model) || null;
        this.canRefreshLogin = event.apiKeySource === 'none';
        return [];
      case 'api_retry': {
        const message = `The request failed (${event.error_status ?? 'no answer'}, ${event.error}).`;
        // A subscription's first 401 is how the CLI learns to refresh its token.
        const refreshing = this.canRefreshLogin && event.attempt === 1;
        if (!refreshing) this.setError({ message, kind: kindOfCodes(event.error, event.error_status) ?? 'overload' });
        return [notice('warning', `${message} Retrying.`)];
      }
      case 'permission_denied':
        return [notice('warning', event.message)];
      case 'informational':
        return [notice('info', event.content ?? event.message)];
      case 'compact_boundary':
        return [notice('info', 'The conversation was compacted.')];
      default:
        return noise.test(event.subtype ?? '') ? [] : null;
    }
  }

  private assistant({ message, error, parent_tool_use_id: parent }: AssistantEvent): TranscriptEntry[] {
    const blocks = blocksOf(message.content);
    if (error) {
      const text = clip(blocks.map((block) => block.text).join('\n'));
      if (!parent) this.failed(error, text);
      return [notice('error', text)];
    }
    this.apiError = null;
    this.setError(null);
    if (message.usage) this.meter.addMessage(message.id, message.usage);
    const entries: TranscriptEntry[] = [];
    for (const block of blocks) entries.push(...this.block(block, Boolean(parent)));
    return entries;
  }

  private block(block: Block, ofSubagent: boolean): TranscriptEntry[] {
    switch (block.type) {
      case 'text':
        // A subagent's words are a tool's output, in which signals don't count.
        if (ofSubagent) return [notice('info', block.text)];
        this.state.finalText = clip(block.text, wordsLimit);
        return [{ type: 'text', text: this.state.finalText }];
      case 'thinking':
        return block.thinking ? [{ type: 'thinking', text: clip(block.thinking, wordsLimit) }] : [];
      case 'redacted_thinking':
        return [];
      case 'tool_use': {
        const call = toolCall(tools, block.id, block.name, block.input);
        if (ofSubagent) return [call];
        this.state.finalText = '';
        const todos = block.name === 'TodoWrite' && block.input?.todos;
        if (!Array.isArray(todos)) return [call];
        return [call, { type: 'todos', todos: todos.map((item) => todo(item.content, item.status)) }];
      }
      default:
        return [{ type: 'raw', text: clip(block) }];
    }
  }

  private user({ message, tool_use_result: change }: UserEvent): TranscriptEntry[] {
    const entries = blocksOf(message.content)
      .filter((block) => block.type === 'tool_result')
      .map((block) => toolResult(block.tool_use_id, !block.is_error, block.content));
    if (change && this.changeTask(change)) entries.push({ type: 'todos', todos: [...this.tasks.values()] });
    return entries;
  }

  /** The task tools change one todo at a time. */
  private changeTask({ task, taskId, statusChange }: TaskChange): boolean {
    if (task?.id && task.subject && !this.tasks.has(task.id)) {
      this.tasks.set(task.id, todo(task.subject, 'pending'));
      return true;
    }
    const known = taskId && this.tasks.get(taskId);
    if (!known || !statusChange) return false;
    if (statusChange.to === 'deleted') this.tasks.delete(taskId);
    else this.tasks.set(taskId, todo(known.text, statusChange.to));
    return true;
  }

  private rateLimit(limit: RateLimit): TranscriptEntry[] {
    this.refusal = limit.status === 'rejected' && !limit.isUsingOverage ? limit : null;
    if (this.refusal) this.failed('rate_limit', 'The usage limit was reached.');
    return limit.status === 'allowed_warning' ? [notice('info', 'The usage limit is near.')] : [];
  }

  private failed(code: string | undefined, message: string, ...moreCodes: unknown[]): void {
    const kind = kindOfCodes(...moreCodes, code);
    const refusal = !kind || kind === 'overload' ? this.refusal : null;
    this.apiError = { code: code ?? '', message };
    this.setError({
      message,
      kind: refusal ? 'usage-limit' : kind,
      resetsAt: count(refusal?.resetsAt) * 1000 || undefined,
    });
  }

  private result(event: ResultEvent): TranscriptEntry[] {
    const { state, apiError } = this;
    this.meter.addResult(event);
    // A reader that started in the middle of the log has had these words from the page before.
    const joinedLate = state.sessionId === null && event.session_id !== undefined;
    state.sessionId ??= clip(event.session_id) || null;
    state.denials = (event.permission_denials ?? []).map(({ tool_name: name, tool_input: input }) =>
      clip(input?.command ?? `${name} ${input?.file_path ?? ''}`.trim()),
    );
    this.finish(null);
    if (event.is_error || event.subtype?.startsWith('error')) {
      const message = clip(event.result || event.errors?.join('\n') || apiError?.message || event.subtype);
      this.failed(apiError?.code, message, event.terminal_reason, event.api_error_status);
      return message === apiError?.message ? [] : [notice('error', message)];
    }
    const text = clip(event.result, wordsLimit);
    const repeats = state.finalText !== '' && (text.endsWith(state.finalText) || state.finalText.includes(text));
    if (text) state.finalText = text;
    return text && !repeats && !joinedLate ? [{ type: 'text', text }] : [];
  }
}

function blocksOf(content: Block[] | string): Block[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content;
}
