import Anser from 'anser';
import clsx from 'clsx';
import { type ReactNode, useMemo } from 'react';
import { ScrollArea } from '../kit/scroll-area.tsx';

const longestShown = 100_000;

/** Both ends of a long output, where the command and its verdict are. */
function shortened(text: string): string {
  if (text.length <= longestShown) return text;
  const omitted = (text.length - longestShown).toLocaleString();
  return `${text.slice(0, longestShown / 2)}\n… ${omitted} characters are left out here; the download has them …\n${text.slice(-longestShown / 2)}`;
}

/** Terminal text in its colours. */
export function Ansi({ text }: { text: string }): ReactNode {
  return useMemo(
    () =>
      Anser.ansiToJson(shortened(text), { use_classes: true, remove_empty: true }).map((piece, index) => (
        <span
          key={index}
          className={clsx(
            piece.fg && `${piece.fg}-fg`,
            piece.decorations.map((name) => `ansi-${name}`),
          )}
        >
          {piece.content}
        </span>
      )),
    [text],
  );
}

export function Output({
  label,
  text,
  className = 'max-h-80',
}: {
  label: string;
  text: string;
  className?: string;
}): ReactNode {
  return (
    <ScrollArea label={label} className={clsx('rounded-md bg-subtle', className)}>
      <pre className="px-3 py-2 text-xs/5 whitespace-pre-wrap">
        <Ansi text={text} />
      </pre>
    </ScrollArea>
  );
}
