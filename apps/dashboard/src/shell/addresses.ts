import { links } from '@ralphd/contracts';
import { useSearchParams } from 'next/navigation';

export const addresses = {
  ...links,
  loopTab: (loopId: string, tab: string): string => `${links.loop(loopId)}&tab=${tab}`,
  task: (loopId: string, taskId: string): string =>
    `${links.loop(loopId)}&tab=tasks&task=${encodeURIComponent(taskId)}`,
  project: (projectId: string): string => `/project?id=${projectId}`,
  newLoop: (path: string): string => `/new?path=${encodeURIComponent(path)}`,
};

/** State that lives in the address, so that a view survives a reload and can be shared. */
export function useParameter(name: string, fallback = ''): [string, (value: string) => void] {
  const value = useSearchParams().get(name) ?? fallback;
  const set = (next: string): void => {
    const url = new URL(location.href);
    if (next === fallback) url.searchParams.delete(name);
    else url.searchParams.set(name, next);
    history.replaceState(null, '', url);
  };
  return [value, set];
}
