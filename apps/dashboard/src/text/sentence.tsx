import type { ReactNode } from 'react';

/** One of the daemon's messages, in which backticks mark what to type. The rest stays as written. */
export function Sentence({ text }: { text: string }): ReactNode {
  return text.split(/`([^`\n]+)`/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="rounded bg-ink/6 px-1 py-px text-xs">
        {part}
      </code>
    ),
  );
}
