import { randomUUID } from 'node:crypto';
import { epochSecondsIn, type Reply, type ToolUse, type Vendor } from './script.ts';

interface Body {
  model: string;
  tools?: unknown[];
  input: { type?: string; role?: string; tools?: unknown; content?: { text?: string }[] }[];
}

const defaultUsage = {
  input_tokens: 1200,
  input_tokens_details: { cached_tokens: 200 },
  output_tokens: 50,
  output_tokens_details: { reasoning_tokens: 10 },
  total_tokens: 1250,
};

const addedContext = /^(<environment_context>|<user_instructions>|<recommended_plugins>|# AGENTS\.md instructions)/;

/** The Responses API, as Codex uses it. */
export const openai: Vendor<Body> = {
  route: /\/responses$/,

  read({ input, model, tools }) {
    const isOutput = (index: number): boolean => Boolean(input[index]?.type?.endsWith('call_output'));
    return {
      prompts: input
        .flatMap((item) => (item.role === 'user' ? (item.content ?? []) : []))
        .flatMap(({ text }) => (text && !addedContext.test(text) ? [text] : [])),
      turn: input.filter((_, index) => isOutput(index) && !isOutput(index + 1)).length,
      model,
      offersTools: Boolean(tools?.length) || input.some((item) => item.tools),
    };
  },

  reply(reply) {
    const id = `resp_${randomUUID()}`;
    return [
      { type: 'response.created', response: { id } },
      ...itemsOf(reply).map((item, index) => ({
        type: 'response.output_item.done',
        output_index: index,
        item: { id: `item_${randomUUID()}`, ...item },
      })),
      { type: 'response.completed', response: { id, usage: { ...defaultUsage, ...reply.usage } } },
    ];
  },

  failure(kind, resetsInSeconds) {
    const [status, error] = (
      {
        'usage-limit': [
          429,
          { type: 'usage_limit_reached', plan_type: 'plus', resets_at: epochSecondsIn(resetsInSeconds) },
        ],
        login: [401, { code: 'invalid_api_key', message: 'Invalid API key' }],
        billing: [429, { type: 'insufficient_quota', code: 'insufficient_quota', message: 'No quota is left.' }],
        overload: [503, { code: 'server_is_overloaded', message: 'Overloaded' }],
        context: [
          400,
          { code: 'context_length_exceeded', message: 'Your input exceeds the context window of this model.' },
        ],
      } as const
    )[kind];
    return { status, body: { error } };
  },
};

function itemsOf({ thinking, text, shell, todos, tools = [] }: Reply): object[] {
  const plan = todos?.map((todo) => ({ step: todo.text, status: todo.status }));
  const calls: ToolUse[] = [
    ...(plan ? [{ name: 'update_plan', args: { plan } }] : []),
    ...(shell ? [{ name: 'exec_command', args: { cmd: shell, yield_time_ms: 30_000 } }] : []),
    ...tools,
  ];
  return [
    ...(thinking ? [{ type: 'reasoning', summary: [{ type: 'summary_text', text: thinking }] }] : []),
    ...(text ? [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }] : []),
    ...calls.map(({ args, ...call }) => ({
      call_id: `call_${randomUUID()}`,
      ...call,
      ...(call.input === undefined
        ? { type: 'function_call', arguments: JSON.stringify(args) }
        : { type: 'custom_tool_call' }),
    })),
  ];
}
