import { type EndpointName, type Input, type Iteration, type Loop, type Output, UserError } from '@ralphd/contracts';
import {
  type InfiniteData,
  keepPreviousData,
  QueryCache,
  QueryClient,
  type UseInfiniteQueryResult,
  type UseMutationResult,
  type UseQueryResult,
  useInfiniteQuery,
  useMutation,
  useQuery,
} from '@tanstack/react-query';
import { toast } from 'sonner';
import { client } from './client.ts';
import { followsState } from './staleness.ts';

type Answer<Name extends EndpointName> = Output<Name, Response>;

export function isUnauthorized(error: unknown): boolean {
  return error instanceof UserError && error.kind === 'unauthorized';
}

/** Keys are `[endpoint, input]`. Events say when an answer is stale, so nothing polls. */
export const queries: QueryClient = new QueryClient({
  defaultOptions: {
    // The daemon is on this machine: being offline says nothing about it.
    queries: { retry: false, refetchOnWindowFocus: false, networkMode: 'always', gcTime: 60_000 },
    mutations: { networkMode: 'always' },
  },
  queryCache: new QueryCache({
    onError(error, query) {
      // The status decides whether this browser is signed in.
      if (isUnauthorized(error) && query.queryKey[0] !== 'getStatus') void refresh('getStatus');
    },
  }),
});

export function refresh(name: EndpointName): Promise<void> {
  return queries.invalidateQueries({ queryKey: [name] });
}

function call<Name extends EndpointName>(name: Name, input: Input<Name>, signal?: AbortSignal): Promise<Answer<Name>> {
  return client[name](input, signal);
}

/** A null input asks nothing. With `keep`, the last answer stays on screen while a new input loads. */
export function useRead<Name extends EndpointName>(
  name: Name,
  input: Input<Name> | null,
  options: { keep?: boolean } = {},
): UseQueryResult<Answer<Name>> {
  return useQuery<Answer<Name>>({
    queryKey: [name, input],
    queryFn: ({ signal }) => call(name, input as Input<Name>, signal),
    enabled: input !== null,
    // Events keep it fresh, and it is too big to read twice as its screen opens.
    ...(name === 'listTasks' && { staleTime: Infinity }),
    ...(options.keep && { placeholderData: keepPreviousData }),
  });
}

const pageSize = 50;

interface Paged {
  listLoops: Loop;
  listIterations: Iteration;
}

/** A list that reads further back on request. `cursorOf` gives the `before` that follows an item. */
export function usePages<Name extends keyof Paged>(
  name: Name,
  input: Input<Name>,
  cursorOf: (item: Paged[Name]) => number,
): UseInfiniteQueryResult<Paged[Name][]> {
  type Items = Paged[Name][];
  return useInfiniteQuery({
    queryKey: [name, input, 'pages'],
    queryFn: ({ pageParam, signal }) =>
      call(name, { ...input, before: pageParam, limit: pageSize }, signal) as Promise<Items>,
    initialPageParam: undefined as number | undefined,
    getNextPageParam: (page: Items) => {
      const last = page[pageSize - 1];
      return last && cursorOf(last);
    },
    select: (data: InfiniteData<Items>): Items => data.pages.flat() as Items,
    placeholderData: keepPreviousData,
  });
}

export function reportFailure(error: Error): void {
  toast.error(error.message, { description: error instanceof UserError ? error.fix : undefined, duration: 12_000 });
}

/** A command. Its refusal is a toast, unless the caller shows it `inline`. */
export function useAction<Name extends EndpointName>(
  name: Name,
  options: { onDone?: (answer: Answer<Name>) => void; inline?: boolean } = {},
): UseMutationResult<Answer<Name>, Error, Input<Name>> {
  return useMutation({
    mutationFn: (input: Input<Name>) => call(name, input),
    onSuccess: (answer) => void options.onDone?.(answer),
    onError: options.inline ? undefined : reportFailure,
    onSettled: () => queries.invalidateQueries({ predicate: ({ queryKey }) => followsState(queryKey) }),
  });
}

/** Shows the daemon's own word on what it did. */
export function announce({ message }: { message: string }): void {
  toast.success(message);
}
