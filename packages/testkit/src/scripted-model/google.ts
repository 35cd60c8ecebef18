import { pieces, type Reply, type StreamEvent, type Vendor } from './script.ts';

interface Body {
  tools?: unknown[];
  contents: { role?: string; parts: { text?: string; functionResponse?: unknown }[] }[];
  generationConfig?: { responseMimeType?: string };
}

const defaultUsage = {
  promptTokenCount: 1200,
  cachedContentTokenCount: 200,
  candidatesTokenCount: 50,
  totalTokenCount: 1250,
};

/** Satisfies each of the CLI's side requests for JSON: routing, and who speaks next. */
const verdict = JSON.stringify({
  reasoning: 'scripted',
  complexity_reasoning: 'scripted',
  complexity_score: 1,
  model_choice: 'flash',
  next_speaker: 'user',
});

/** The Gemini API, as Gemini CLI uses it. */
export const google: Vendor<Body> = {
  route: /generateContent$/i,

  read({ contents, tools }, path) {
    const fromUser = contents.filter((content) => content.role === 'user').map((content) => content.parts);
    return {
      prompts: fromUser.flat().flatMap(({ text }) => (text && !text.startsWith('<session_context>') ? [text] : [])),
      turn: fromUser.filter((parts) => parts.some((part) => part.functionResponse)).length,
      model: /models\/([^:]+)/.exec(path)?.[1] ?? '',
      offersTools: Boolean(tools?.length),
    };
  },

  reply(reply, body, path) {
    const wantsJson = body.generationConfig?.responseMimeType === 'application/json';
    const all = wantsJson ? [{ text: verdict }] : partsOf(reply);
    const chunk = (parts: object[], last: boolean): StreamEvent => ({
      candidates: [{ index: 0, content: { role: 'model', parts }, ...(last && { finishReason: 'STOP' }) }],
      ...(last && { usageMetadata: { ...defaultUsage, ...reply.usage } }),
    });
    if (!path.includes('streamGenerateContent')) return chunk(all, true);
    return all.map((part, index) => chunk([part], index === all.length - 1));
  },

  failure(kind, resetsInSeconds) {
    const limit = `You have exhausted your capacity on this model. Your quota will reset after ${resetsInSeconds}s.`;
    const [code, status, message] = (
      {
        'usage-limit': [429, 'RESOURCE_EXHAUSTED', limit],
        login: [401, 'UNAUTHENTICATED', 'Invalid API key'],
        billing: [403, 'PERMISSION_DENIED', 'This API method requires billing to be enabled.'],
        overload: [503, 'UNAVAILABLE', 'The model is overloaded. Please try again later.'],
        context: [
          400,
          'INVALID_ARGUMENT',
          'The input token count (1200000) exceeds the maximum number of tokens allowed.',
        ],
      } as const
    )[kind];
    const quota = {
      '@type': 'type.googleapis.com/google.rpc.ErrorInfo',
      reason: 'QUOTA_EXHAUSTED',
      domain: 'cloudcode-pa.googleapis.com',
    };
    return { status: code, body: { error: { code, status, message, details: kind === 'usage-limit' ? [quota] : [] } } };
  },
};

function partsOf({ thinking, text, shell, todos, tools = [] }: Reply): object[] {
  const list = todos?.map((todo) => ({ description: todo.text, status: todo.status }));
  const calls = [
    ...(list ? [{ name: 'write_todos', args: { todos: list } }] : []),
    ...(shell ? [{ name: 'run_shell_command', args: { command: shell } }] : []),
    ...tools,
  ];
  return [
    ...(thinking ? [{ thought: true, text: `**Planning**\n${thinking}` }] : []),
    ...pieces(text).map((piece) => ({ text: piece })),
    ...calls.map(({ name, args }) => ({ functionCall: { name, args }, thoughtSignature: 'c2ln' })),
  ];
}
