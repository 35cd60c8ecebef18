import type { FailureKind } from '@ralphd/contracts';
import type { ToolTable } from '../stream/entries.ts';

export const tools: ToolTable = new Map([
  ['Bash', ['shell', 'command']],
  ['Read', ['read', 'file_path']],
  ['Grep', ['search', 'pattern']],
  ['Glob', ['search', 'pattern']],
  ['Edit', ['edit', 'file_path']],
  ['MultiEdit', ['edit', 'file_path']],
  ['Write', ['edit', 'file_path']],
  ['NotebookEdit', ['edit', 'notebook_path']],
  ['WebFetch', ['web', 'url']],
  ['WebSearch', ['web', 'query']],
  ['TodoWrite', ['plan', '']],
  ['TaskCreate', ['plan', 'subject']],
  ['TaskUpdate', ['plan', 'taskId']],
  ['Task', ['other', 'description']],
  ['Agent', ['other', 'description']],
  ['Skill', ['other', 'skill']],
]);

/** `system` events that tell a reader nothing. */
export const noise = /^(thinking_tokens|status|hook_\w+|task_\w+|session_state_changed|files_persisted)$/;

const kinds = new Map<unknown, FailureKind>([
  ['authentication_failed', 'login'],
  ['billing_error', 'billing'],
  ['rate_limit', 'overload'],
  ['overloaded', 'overload'],
  ['server_error', 'overload'],
  ['model_not_found', 'setup'],
  ['prompt_too_long', 'context'],
  [401, 'login'],
  [402, 'billing'],
  [404, 'setup'],
  [413, 'context'],
  [429, 'overload'],
]);

/** The kind that the first telling one of these error codes and HTTP statuses stands for. */
export function kindOfCodes(...codes: unknown[]): FailureKind | undefined {
  return codes.map((code) => (Number(code) >= 500 ? 'overload' : kinds.get(code))).find(Boolean);
}
