import type { Diff } from '@ralphd/contracts';
import { FileDiff } from 'lucide-react';
import type { ReactNode } from 'react';
import { deferred } from '../kit/deferred.tsx';
import { Empty } from '../kit/states.tsx';
import type { CommentTarget } from './line-comment.tsx';

const DiffFiles = deferred(async () => (await import('./diff-files.tsx')).DiffFiles);

/** With `comments`, a comment on a line becomes a steering note for that loop. */
export function DiffView({ diff, comments }: { diff: Diff; comments?: CommentTarget }): ReactNode {
  if (!diff.patch.trim() && diff.files.length === 0) return <Empty icon={FileDiff} title="No files changed" />;
  return <DiffFiles diff={diff} comments={comments} />;
}
