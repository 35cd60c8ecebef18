import { z } from 'zod';

export const AgentName = z.enum(['claude', 'codex', 'gemini', 'devin', 'command']);
export type AgentName = z.infer<typeof AgentName>;

export const Tier = z.enum(['low', 'med', 'high']);
export type Tier = z.infer<typeof Tier>;

/** Which agent does a piece of work, and how hard it tries. Set per loop, role or task. */
export const AgentChoice = z.strictObject({
  agent: AgentName.optional().describe('The agent. Default: the first that is installed and logged in.'),
  model: z.string().min(1).optional().describe("The model. Default: the tier's, else the agent's own."),
  tier: Tier.optional().describe('Picks the model from `agents.<name>.models`, and the effort.'),
  thinking: z.boolean().optional().describe("Extended thinking. Default: the agent's own."),
});
export type AgentChoice = z.infer<typeof AgentChoice>;

export const Todo = z.object({ text: z.string(), status: z.enum(['pending', 'in_progress', 'completed']) });
export type Todo = z.infer<typeof Todo>;

/** `input` leaves out the cached part, for every agent. */
export const Tokens = z.object({
  input: z.number(),
  output: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
});
export type Tokens = z.infer<typeof Tokens>;

export const ToolKind = z.enum(['shell', 'read', 'search', 'edit', 'web', 'plan', 'other']);
export type ToolKind = z.infer<typeof ToolKind>;

/** The one vocabulary of transcripts. Vendor formats end at the adapter that produces these. */
export const TranscriptEntry = z.discriminatedUnion('type', [
  /** The agent's own words. With `continues`, a piece that joins the text before it with nothing between. */
  z.object({ type: z.literal('text'), text: z.string(), continues: z.boolean().optional() }),
  z.object({ type: z.literal('thinking'), text: z.string() }),
  /** `subject` is the command, path, pattern or URL; `detail` is the rest of the input, as text. */
  z.object({
    type: z.literal('tool_call'),
    id: z.string(),
    tool: ToolKind,
    name: z.string(),
    subject: z.string(),
    detail: z.string().optional(),
  }),
  z.object({ type: z.literal('tool_result'), id: z.string(), ok: z.boolean(), output: z.string() }),
  z.object({ type: z.literal('todos'), todos: z.array(Todo) }),
  /** Something the CLI itself reports: a retry, a denial, an error. */
  z.object({ type: z.literal('notice'), level: z.enum(['info', 'warning', 'error']), text: z.string() }),
  /** A line that the adapter doesn't know, kept as text. */
  z.object({ type: z.literal('raw'), text: z.string() }),
]);
export type TranscriptEntry = z.infer<typeof TranscriptEntry>;

export const FailureKind = z.enum(['usage-limit', 'login', 'billing', 'overload', 'context', 'setup', 'crash']);
export type FailureKind = z.infer<typeof FailureKind>;

/** `overload` covers the network too. `setup` is a fault that no retry mends, such as a bad flag or model name. */
export const AgentFailure = z.object({ kind: FailureKind, message: z.string(), resetsAt: z.number().optional() });
export type AgentFailure = z.infer<typeof AgentFailure>;

export const Activity = z.enum([
  'thinking',
  'reading',
  'planning',
  'researching',
  'implementing',
  'writing tests',
  'testing',
  'linting',
  'type checking',
  'building',
  'installing',
  'browsing',
  'committing',
  'running',
  'setting up',
  'checking',
]);
export type Activity = z.infer<typeof Activity>;
