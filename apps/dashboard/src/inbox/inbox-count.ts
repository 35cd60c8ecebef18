import { useRead } from '../daemon/queries.ts';

export function useInboxCount(): number {
  const { data } = useRead('getInbox', {});
  return Object.values(data ?? {}).reduce((sum, items) => sum + items.length, 0);
}
