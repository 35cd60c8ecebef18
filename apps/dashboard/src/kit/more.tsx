import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Button } from './button.tsx';

/** The foot of a paged list. */
export function More({ pages }: { pages: UseInfiniteQueryResult }): ReactNode {
  if (!pages.hasNextPage) return null;
  return (
    <div className="flex justify-center border-t p-2">
      <Button look="quiet" busy={pages.isFetchingNextPage} onClick={() => pages.fetchNextPage()}>
        Show older
      </Button>
    </div>
  );
}
