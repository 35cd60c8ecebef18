import { randomUUID } from 'node:crypto';
import { epochSecondsIn, type HttpError, pieces, type Reply, type StreamEvent, type Vendor } from './script.ts';

interface Body {
  model: string;
  stream?: boolean;
  tools?: unknown[];
  messages: { role: string; content: string | { type: string; text?: string }[] }[];
}

type Block =
  | { type: 'thinking'; thinking: string; signature: string }
  | { type: 'text'; text: string }
  | { type: 'tool_use'; id: string; name: string; input: unknown };

const defaultUsage = {
  input_tokens: 1000,
  cache_read_input_tokens: 200,
  cache_creation_input_tokens: 0,
  output_tokens: 50,
};

/** The Messages API, as Claude Code uses it. */
export const anthropic: Vendor<Body> = {
  route: /\/messages$/,

  read({ messages, model, tools }) {
    const fromUser = messages
      .filter((message) => message.role === 'user')
      .map(({ content }) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content));
    return {
      prompts: fromUser.flat().flatMap(({ text }) => (text && !text.startsWith('<system-reminder>') ? [text] : [])),
      turn: fromUser.filter((blocks) => blocks.some((block) => block.type === 'tool_result')).length,
      model,
      offersTools: Boolean(tools?.length),
    };
  },

  reply(reply, { model, stream }) {
    const content = blocksOf(reply);
    const ending = { stop_reason: content.at(-1)?.type === 'tool_use' ? 'tool_use' : 'end_turn', stop_sequence: null };
    const usage = { ...defaultUsage, ...reply.usage };
    const message = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model, content, usage, ...ending };
    if (!stream) return message;
    const opening = { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } };
    return [
      { type: 'message_start', message: opening },
      ...content.flatMap(blockEvents),
      { type: 'message_delta', delta: ending, usage: { output_tokens: usage.output_tokens } },
      { type: 'message_stop' },
    ];
  },

  failure(kind, resetsInSeconds) {
    const error = (status: number, type: string, message: string, headers = {}): HttpError => ({
      status,
      headers,
      body: { type: 'error', error: { type, message } },
    });
    switch (kind) {
      case 'usage-limit':
        // The CLI reads the headers with a subscription, and the message with a key.
        return error(429, 'rate_limit_error', `Usage limit reached. Please try again in ${resetsInSeconds}s.`, {
          'x-should-retry': 'false',
          'anthropic-ratelimit-unified-status': 'rejected',
          'anthropic-ratelimit-unified-reset': String(epochSecondsIn(resetsInSeconds)),
          'anthropic-ratelimit-unified-representative-claim': 'five_hour',
        });
      case 'login':
        return error(401, 'authentication_error', 'Invalid API key');
      case 'billing':
        return error(400, 'invalid_request_error', 'Your credit balance is too low to access the Anthropic API.');
      case 'overload':
        return error(529, 'overloaded_error', 'Overloaded', { 'x-should-retry': 'false' });
      case 'context':
        return error(400, 'invalid_request_error', 'prompt is too long: 1200000 tokens > 1000000 maximum');
    }
  },
};

function blocksOf({ thinking, text, shell, todos, tools = [] }: Reply): Block[] {
  const list = todos?.map((todo) => ({ content: todo.text, activeForm: todo.text, status: todo.status }));
  const calls = [
    ...(list ? [{ name: 'TodoWrite', args: { todos: list } }] : []),
    ...(shell ? [{ name: 'Bash', args: { command: shell } }] : []),
    ...tools,
  ];
  return [
    ...(thinking ? [{ type: 'thinking', thinking, signature: 'c2ln' } as const] : []),
    ...(text ? [{ type: 'text', text } as const] : []),
    ...calls.map(({ name, args }) => ({ type: 'tool_use', id: `toolu_${randomUUID()}`, name, input: args }) as const),
  ];
}

function blockEvents(block: Block, index: number): StreamEvent[] {
  const streamed = (empty: object, deltas: object[]): StreamEvent[] => [
    { type: 'content_block_start', index, content_block: { ...block, ...empty } },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ];
  switch (block.type) {
    case 'text':
      return streamed(
        { text: '' },
        pieces(block.text).map((text) => ({ type: 'text_delta', text })),
      );
    case 'thinking':
      return streamed({ thinking: '', signature: '' }, [
        { type: 'thinking_delta', thinking: block.thinking },
        { type: 'signature_delta', signature: block.signature },
      ]);
    case 'tool_use':
      return streamed({ input: {} }, [{ type: 'input_json_delta', partial_json: JSON.stringify(block.input) }]);
  }
}
