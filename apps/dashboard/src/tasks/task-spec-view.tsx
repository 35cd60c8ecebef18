import type { TaskSpec } from '@ralphd/contracts';
import type { ReactNode } from 'react';
import { Markdown } from '../text/markdown.tsx';

export function TaskSpecView({ spec }: { spec: TaskSpec }): ReactNode {
  const parts: Record<string, ReactNode> = {
    Description: spec.description && <Markdown text={spec.description} />,
    Steps: spec.steps.length > 0 && <ol className="list-decimal pl-5 marker:text-muted">{listItems(spec.steps)}</ol>,
    'Acceptance criteria': spec.criteria.length > 0 && (
      <ul className="list-disc pl-5 marker:text-muted">{listItems(spec.criteria)}</ul>
    ),
    'Depends on': spec.dependsOn.join(', '),
    'Own check': spec.check && <code className="text-xs">{spec.check}</code>,
    Pages: spec.pages.join(', '),
    Notes: spec.notes && <Markdown text={spec.notes} />,
  };
  return (
    <dl className="grid gap-3 leading-relaxed empty:hidden">
      {Object.entries(parts)
        .filter(([, part]) => part)
        .map(([name, part]) => (
          <div key={name}>
            <dt className="mb-0.5 text-xs font-medium text-muted">{name}</dt>
            <dd>{part}</dd>
          </div>
        ))}
    </dl>
  );
}

function listItems(lines: string[]): ReactNode {
  return lines.map((line, index) => <li key={index}>{line}</li>);
}
