import type { Todo } from '@ralphd/contracts';

export type ScriptedFailure = 'usage-limit' | 'login' | 'billing' | 'overload' | 'context';

/** A call of one vendor's tool. `input` is for a Responses custom tool, such as `apply_patch`. */
export interface ToolUse {
  name: string;
  args?: unknown;
  input?: string;
  namespace?: string;
}

/** An answer of the model. With `shell`, `todos` or `tools`, the session goes on to the next step. */
export interface Reply {
  thinking?: string;
  text?: string;
  shell?: string;
  todos?: Todo[];
  tools?: ToolUse[];
  /** In the vendor's own fields. Default: 1,000 tokens in, 200 more from the cache, and 50 out. */
  usage?: Record<string, unknown>;
}

export interface HttpError {
  status: number;
  headers?: Record<string, string>;
  body: unknown;
}

export type Step =
  | Reply
  | HttpError
  /** As the vendor of the calling CLI words it. A usage limit resets after `resetsInSeconds`, by default an hour. */
  | { failure: ScriptedFailure; resetsInSeconds?: number }
  /** Raw events inside a stream that began well. */
  | { sse: StreamEvent[] }
  /** Accepts the request and never answers. */
  | { hang: true };

export interface ModelRequest {
  /** The text of the user's first message, without the context that the CLI adds. */
  prompt: string;
  /** The text of the user's newest message. It differs from `prompt` in a resumed session. */
  lastPrompt: string;
  /** Tool rounds so far in this session. */
  turn: number;
  model: string;
  body: Record<string, unknown>;
  headers: Record<string, string | string[] | undefined>;
}

/** A list gives one step per request, across sessions, and its last step repeats. */
export type Script = Step[] | ((request: ModelRequest) => Step | Promise<Step>);

export type StreamEvent = { type?: string } & Record<string, unknown>;

/** One vendor's wire format. */
export interface Vendor<Body = never> {
  route: RegExp;
  /** `offersTools` is false for side requests, such as titles and routing, which don't advance the script. */
  read(body: Body, path: string): { prompts: string[]; turn: number; model: string; offersTools: boolean };
  /** Stream events, or one JSON value for a request that wants no stream. */
  reply(reply: Reply, body: Body, path: string): StreamEvent[] | StreamEvent;
  failure(kind: ScriptedFailure, resetsInSeconds: number): HttpError;
}

/** Text arrives in two pieces, cut where a closing tag would be. */
export function pieces(text = ''): string[] {
  const characters = [...text];
  const cut = Math.ceil(characters.length * 0.75);
  return [characters.slice(0, cut).join(''), characters.slice(cut).join('')].filter(Boolean);
}

export function epochSecondsIn(seconds: number): number {
  return Math.floor(Date.now() / 1000) + seconds;
}
