import type { ToolInput } from '../stream/entries.ts';

/** The parts of Claude Code's `stream-json` events that ralphd reads. */
export type ClaudeEvent = SystemEvent | AssistantEvent | UserEvent | RateLimitEvent | ResultEvent | NoiseEvent;

export interface SystemEvent {
  type: 'system';
  subtype?: string;
  session_id?: string;
  model?: string;
  apiKeySource?: string;
  attempt?: number;
  error?: string;
  error_status?: number | null;
  message?: string;
  content?: string;
}

export interface AssistantEvent {
  type: 'assistant';
  message: { id?: string; content: Block[] | string; usage?: Usage };
  /** Set in a subagent's events. */
  parent_tool_use_id?: string | null;
  /** Set when the CLI wrote this message, not the model. */
  error?: string;
}

export interface UserEvent {
  type: 'user';
  message: { content: Block[] | string };
  tool_use_result?: TaskChange;
}

export interface TaskChange {
  task?: { id?: string; subject?: string };
  taskId?: string;
  statusChange?: { to?: string };
}

export interface Block {
  type: string;
  text?: string;
  thinking?: string;
  id?: string;
  name?: string;
  input?: ToolInput & { todos?: { content?: string; status?: string }[] };
  tool_use_id?: string;
  content?: unknown;
  is_error?: boolean;
}

interface RateLimitEvent {
  type: 'rate_limit_event';
  rate_limit_info: RateLimit;
}

export interface RateLimit {
  status?: string;
  resetsAt?: number;
  isUsingOverage?: boolean;
}

export interface ResultEvent {
  type: 'result';
  subtype?: string;
  session_id?: string;
  is_error?: boolean;
  result?: string;
  errors?: string[];
  terminal_reason?: string;
  api_error_status?: number | null;
  /** Of this run, without its subagents. */
  usage?: Usage;
  /** These two are of the whole session. */
  total_cost_usd?: number;
  modelUsage?: Record<string, ModelUsage>;
  model_usage_since_last_result?: Record<string, ModelUsage>;
  permission_denials?: { tool_name?: string; tool_input?: ToolInput }[];
}

export interface Usage {
  input_tokens?: number;
  output_tokens?: number;
  cache_read_input_tokens?: number;
  cache_creation_input_tokens?: number;
}

export interface ModelUsage {
  inputTokens?: number;
  outputTokens?: number;
  cacheReadInputTokens?: number;
  cacheCreationInputTokens?: number;
  costUSD?: number;
}

interface NoiseEvent {
  type: 'stream_event' | 'tool_progress' | 'tool_use_summary' | 'keep_alive';
}
