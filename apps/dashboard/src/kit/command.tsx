import { Check, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { reportFailure } from '../daemon/queries.ts';
import { Button } from './button.tsx';

export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  const [copied, setCopied] = useState<string>();
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(text);
    setCopied(text);
  };
  return (
    <Button
      look="quiet"
      icon={copied === text ? Check : Copy}
      aria-label={label}
      onClick={() => copy().catch(reportFailure)}
    />
  );
}

/** Something to type in a terminal. */
export function Command({ text }: { text: string }): ReactNode {
  return (
    <div className="flex items-start rounded-md border bg-subtle">
      <code className="line-clamp-3 my-2 flex-1 px-3 text-xs whitespace-pre-wrap">{text}</code>
      <CopyButton text={text} label="Copy the command" />
    </div>
  );
}
