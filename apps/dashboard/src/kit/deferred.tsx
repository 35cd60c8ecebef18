import { useQuery } from '@tanstack/react-query';
import type { ComponentType, ReactNode } from 'react';
import { Loaded } from './states.tsx';

let count = 0;

/**
 * A component whose code is fetched at its first use. Unlike `lazy`, it shows the moment that the code arrives,
 * and a fetch that fails while the daemon restarts is tried again instead of breaking the page.
 */
export function deferred<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  Meanwhile?: ComponentType<Props>,
): ComponentType<Props> {
  const queryKey = ['code', count++];
  return function Deferred(props: Props): ReactNode {
    const code = useQuery({ queryKey, queryFn: load, staleTime: Infinity, gcTime: Infinity });
    if (!code.data && Meanwhile) return <Meanwhile {...props} />;
    return <Loaded query={code}>{(Component) => <Component {...props} />}</Loaded>;
  };
}
