import './diff.css';
import type { Diff as DiffData } from '@ralphd/contracts';
import { type ReactNode, useMemo, useState } from 'react';
import {
  type ChangeData,
  Decoration,
  Diff,
  getChangeKey,
  Hunk,
  type HunkTokens,
  type RenderGutter,
  tokenize,
} from 'react-diff-view';
import { Button } from '../kit/button.tsx';
import { Fold, Tag } from '../kit/panel.tsx';
import { highlighter } from '../text/highlighter.ts';
import { type ChangedFile, changedFiles } from './changed-files.ts';
import { type CommentTarget, LineComment } from './line-comment.tsx';

const filesAtOnce = 200;
const mostHighlightedCharacters = 100_000;

export function DiffFiles({ diff, comments }: { diff: DiffData; comments?: CommentTarget }): ReactNode {
  const files = useMemo(() => changedFiles(diff), [diff]);
  const [shown, setShown] = useState(filesAtOnce);
  return (
    <div className="divide-y">
      {diff.truncated && (
        <p className="bg-warn-wash px-4 py-2 text-warn">This diff is too long to show whole. Git has all of it.</p>
      )}
      {files.slice(0, shown).map((file) => (
        <Fold
          key={`${file.change} ${file.path}`}
          startsOpen={file.startsOpen}
          summary={<FileSummary file={file} />}
          className="sticky top-0 z-10 bg-subtle py-1.5 pr-3 pl-4"
        >
          {file.hunks.length > 0 ? (
            <FileLines file={file} comments={comments} />
          ) : (
            <p className="px-4 py-2 text-muted">There are no lines to show.</p>
          )}
        </Fold>
      ))}
      {files.length > shown && (
        <div className="p-3">
          <Button onClick={() => setShown(shown + filesAtOnce)}>
            Show more of the {files.length.toLocaleString()} files
          </Button>
        </div>
      )}
    </div>
  );
}

function FileSummary({ file }: { file: ChangedFile }): ReactNode {
  return (
    <>
      <code className="truncate text-xs font-medium">{file.path}</code>
      {file.change !== 'modified' && <Tag>{file.change}</Tag>}
      <span className="ml-auto shrink-0 text-xs text-good tabular-nums">+{file.added}</span>
      <span className="shrink-0 text-xs text-bad tabular-nums">−{file.deleted}</span>
    </>
  );
}

function highlighted({ path, hunks }: ChangedFile): HunkTokens | null {
  const language = path.split('.').at(-1) ?? '';
  const size = hunks.flatMap((hunk) => hunk.changes).reduce((sum, line) => sum + line.content.length, 0);
  if (!highlighter.registered(language) || size > mostHighlightedCharacters) return null;
  const refractor = { highlight: (text: string) => highlighter.highlight(language, text).children };
  return tokenize(hunks, { highlight: true, language, refractor });
}

function lineNumberOf(change: ChangeData): number {
  return change.type === 'normal' ? change.newLineNumber : change.lineNumber;
}

function FileLines({ file, comments }: { file: ChangedFile; comments?: CommentTarget }): ReactNode {
  const tokens = useMemo(() => highlighted(file), [file]);
  const [commented, setCommented] = useState<ChangeData | null>(null);
  const placeOf = (change: ChangeData): string =>
    `${change.type === 'delete' ? 'removed line' : 'line'} ${lineNumberOf(change)} of ${file.path}`;

  const renderGutter: RenderGutter = ({ change, side, renderDefault }) =>
    comments && (side === 'old') === (change.type === 'delete') ? (
      <button
        type="button"
        aria-label={`Comment on ${placeOf(change)}`}
        title="Comment on this line"
        className="w-full text-right hover:text-accent hover:underline"
        onClick={() => setCommented(change)}
      >
        {renderDefault()}
      </button>
    ) : (
      renderDefault()
    );
  const widgets =
    comments && commented
      ? {
          [getChangeKey(commented)]: (
            <LineComment
              target={comments}
              place={placeOf(commented)}
              line={commented.content}
              onClose={() => setCommented(null)}
            />
          ),
        }
      : {};

  return (
    <Diff
      viewType="unified"
      diffType="modify"
      hunks={file.hunks}
      tokens={tokens}
      widgets={widgets}
      renderGutter={renderGutter}
    >
      {(hunks) =>
        hunks.flatMap((hunk) => [
          <Decoration key={`heading ${hunk.content}`}>{hunk.content}</Decoration>,
          <Hunk key={hunk.content} hunk={hunk} />,
        ])
      }
    </Diff>
  );
}
