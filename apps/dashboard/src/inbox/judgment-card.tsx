import type { Judgment, JudgmentKind } from '@ralphd/contracts';
import { CircleHelp, ClipboardList, FileDiff } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useRef, useState } from 'react';
import { toast } from 'sonner';
import { useAction, useRead } from '../daemon/queries.ts';
import { DiffView } from '../diff/diff-view.tsx';
import { Button, ButtonLink } from '../kit/button.tsx';
import { TextArea } from '../kit/fields.tsx';
import { Tag } from '../kit/panel.tsx';
import { ScrollArea } from '../kit/scroll-area.tsx';
import { Loaded } from '../kit/states.tsx';
import { addresses } from '../shell/addresses.ts';
import { Markdown } from '../text/markdown.tsx';
import { Card, KeyedButton, type KeyedItem, useItemKey } from './keyed-list.tsx';

const kinds: Record<JudgmentKind, string> = {
  question: 'Question',
  blocked: 'Blocked',
  guard: 'Protected change',
  flag: 'Flagged work',
  conflict: 'Conflict',
  setup: 'Set-up failed',
  plan: 'Plan review',
  director: 'Director',
  release: 'Release',
};

export function judgmentItem(judgment: Judgment): KeyedItem {
  return { key: `judgment-${judgment.id}`, content: <JudgmentCard judgment={judgment} /> };
}

function JudgmentCard({ judgment }: { judgment: Judgment }): ReactNode {
  const { id: judgmentId, options, recommendation } = judgment;
  const answer = useAction('answerJudgment', { onDone: () => toast.success('Answer sent.') });
  const [text, setText] = useState('');
  const [showsDiff, setShowsDiff] = useState(false);
  const field = useRef<HTMLTextAreaElement>(null);
  useItemKey('r', () => field.current?.focus());

  return (
    <Card
      icon={CircleHelp}
      kind={kinds[judgment.kind]}
      urgent
      origin={<Origin judgment={judgment} />}
      at={judgment.createdAt}
      title={judgment.question}
    >
      {judgment.context && (
        <ScrollArea label={`Context of judgment ${judgmentId}`} className="max-h-64">
          <Markdown text={judgment.context} />
        </ScrollArea>
      )}
      {recommendation && !options.includes(recommendation) && (
        <p>
          <span className="text-muted">Recommended:</span> {recommendation}
        </p>
      )}
      {showsDiff && <JudgmentDiff judgmentId={judgmentId} />}
      <div className="flex flex-wrap gap-2 empty:hidden">
        {judgment.kind === 'plan' && (
          <ButtonLink href={addresses.plan(judgment.loopId)} look="primary" icon={ClipboardList}>
            Review the plan
          </ButtonLink>
        )}
        {options.map((option, index) => (
          <KeyedButton
            key={option}
            className="max-sm:min-h-10 max-sm:w-full max-sm:justify-between"
            hotkey={String(index + 1)}
            disabled={answer.isPending}
            onClick={() => answer.mutate({ judgmentId, answer: option })}
          >
            <span>{option}</span>
            {option === recommendation && <Tag>Recommended</Tag>}
          </KeyedButton>
        ))}
        {judgment.hasDiff && (
          <KeyedButton
            hotkey="d"
            look="quiet"
            icon={FileDiff}
            aria-expanded={showsDiff}
            onClick={() => setShowsDiff(!showsDiff)}
          >
            {showsDiff ? 'Hide the diff' : 'Show the diff'}
          </KeyedButton>
        )}
      </div>
      <form
        className="flex items-end gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          if (text.trim()) answer.mutate({ judgmentId, answer: text });
        }}
      >
        <TextArea
          ref={field}
          rows={1}
          aria-label="Your answer"
          aria-keyshortcuts="r"
          placeholder={options.length > 0 ? 'Or answer in your own words' : 'Your answer'}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <Button type="submit" look={text.trim() ? 'primary' : 'plain'} disabled={!text.trim()} busy={answer.isPending}>
          Answer
        </Button>
      </form>
    </Card>
  );
}

function Origin({
  judgment: { projectName, loopId, loopName, taskId, iterationId },
}: {
  judgment: Judgment;
}): ReactNode {
  return (
    <>
      {projectName} /{' '}
      <Link href={addresses.loop(loopId)} className="link">
        {loopName}
      </Link>
      {iterationId !== null && (
        <>
          {' / '}
          <Link href={addresses.iteration(iterationId)} className="link">
            {taskId ?? 'iteration'}
          </Link>
        </>
      )}
    </>
  );
}

function JudgmentDiff({ judgmentId }: { judgmentId: number }): ReactNode {
  return (
    <ScrollArea label="Diff" className="max-h-[60vh] rounded-md border">
      <Loaded query={useRead('getJudgmentDiff', { judgmentId })}>{(diff) => <DiffView diff={diff} />}</Loaded>
    </ScrollArea>
  );
}
