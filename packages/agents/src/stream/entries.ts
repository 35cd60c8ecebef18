import type { Todo, ToolKind, TranscriptEntry } from '@ralphd/contracts';
import { clip } from './text-limits.ts';

export type ToolInput = Record<string, unknown>;

/** A vendor's tools by name: the kind of each, and the field of its input that is the subject. */
export type ToolTable = ReadonlyMap<string, readonly [kind: ToolKind, subjectField: string]>;

export function toolCall(tools: ToolTable, id: unknown, name: unknown, input: ToolInput | undefined): TranscriptEntry {
  const [tool, subjectField] = tools.get(clip(name)) ?? ['other', ''];
  const { [subjectField]: subject, ...rest } = input ?? {};
  const detail = Object.entries(rest)
    .map(([field, value]) => `${field}: ${clip(value)}`)
    .join('\n');
  return {
    type: 'tool_call',
    id: clip(id),
    tool,
    name: clip(name),
    subject: clip(subject),
    ...(detail && { detail: clip(detail) }),
  };
}

export function toolResult(id: unknown, ok: boolean, output: unknown): TranscriptEntry {
  return { type: 'tool_result', id: clip(id), ok, output: clip(Array.isArray(output) ? blocksText(output) : output) };
}

/** Claude and MCP give a tool's output as blocks. An image is only named. */
function blocksText(blocks: { type?: string; text?: string }[]): string {
  return blocks.map((block) => block.text ?? `[${block.type}]`).join('\n');
}

export function notice(level: 'info' | 'warning' | 'error', text: unknown): TranscriptEntry {
  return { type: 'notice', level, text: clip(text) };
}

export function todo(text: unknown, status: unknown): Todo {
  return { text: clip(text), status: status === 'completed' || status === 'in_progress' ? status : 'pending' };
}
