import type { Diff } from '@ralphd/contracts';
import { FileDiff } from 'lucide-react';
import { lazy, type ReactNode, Suspense } from 'react';
import { Empty, Loading } from '../kit/states.tsx';
import type { CommentTarget } from './line-comment.tsx';

const DiffFiles = lazy(() => import('./diff-files.tsx'));

/** With `comments`, a comment on a line becomes a steering note for that loop. */
export function DiffView({ diff, comments }: { diff: Diff; comments?: CommentTarget }): ReactNode {
  if (!diff.patch.trim() && diff.files.length === 0) return <Empty icon={FileDiff} title="No files changed" />;
  return (
    <Suspense fallback={<Loading />}>
      <DiffFiles diff={diff} comments={comments} />
    </Suspense>
  );
}
