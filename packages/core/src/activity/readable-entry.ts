import type { Todo, TranscriptEntry } from '@ralphd/contracts';
import { plainText } from './plain-text.ts';

const boxes: Record<Todo['status'], string> = { pending: '[ ]', in_progress: '[>]', completed: '[x]' };

/** An entry as text for logs. It ends in a newline, except for a piece of text that continues another. */
export function readableEntry(entry: TranscriptEntry): string {
  const text = plainText(describe(entry));
  const isPiece = entry.type === 'text' && entry.continues;
  return isPiece || text.endsWith('\n') ? text : `${text}\n`;
}

function describe(entry: TranscriptEntry): string {
  switch (entry.type) {
    case 'text':
    case 'raw':
      return entry.text;
    case 'thinking':
      return `(thinking) ${entry.text}`;
    case 'tool_call':
      return `→ ${entry.name} ${entry.subject}`.trimEnd();
    case 'tool_result':
      return `${entry.ok ? '' : '(failed) '}${entry.output.trimEnd() || '(no output)'}`.replace(/^/gm, '  ');
    case 'todos':
      return entry.todos.map((todo) => `${boxes[todo.status]} ${todo.text}`).join('\n');
    case 'notice':
      return `${entry.level}: ${entry.text}`;
  }
}
