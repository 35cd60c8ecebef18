import {
  type ApiError,
  type EndpointName,
  endpoints,
  type Input,
  type Output,
  type PreflightItem,
  UserError,
} from '@ralphd/contracts';

export interface Connection {
  url: string;
  token: string;
  /** Default: the platform's. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

/** One method per route. A download resolves to its `Response`. A refusal rejects with a `UserError`. */
export type Client = {
  [Name in EndpointName]: (input: Input<Name>, signal?: AbortSignal) => Promise<Output<Name, Response>>;
};

/** The loop didn't start, because of the red ones among these items. */
export class PreflightError extends UserError {
  constructor(
    refusal: ApiError,
    readonly items: PreflightItem[],
  ) {
    super(refusal.message, refusal.fix, 'preflight');
  }
}

export function createClient(connection: Connection): Client {
  const methods = (Object.keys(endpoints) as EndpointName[]).map((name) => [
    name,
    (input: object, signal?: AbortSignal) => call(connection, name, input, signal),
  ]);
  return Object.fromEntries(methods) as Client;
}

async function call(connection: Connection, name: EndpointName, input: object, signal?: AbortSignal): Promise<unknown> {
  const [method, template] = endpoints[name];
  const fields = new Map(Object.entries(input).filter(([, value]) => value !== undefined));
  const path = template.replace(/:(\w+)/g, (_, field: string) => {
    const value = encodeURIComponent(String(fields.get(field)));
    fields.delete(field);
    return value;
  });
  const hasBody = method !== 'GET' && method !== 'DELETE';
  const query = hasBody
    ? ''
    : `?${new URLSearchParams([...fields].map(([key, value]): [string, string] => [key, String(value)]))}`;
  const response = await (connection.fetch ?? fetch)(connection.url + path + query, {
    method,
    headers: { authorization: `Bearer ${connection.token}`, ...(hasBody && { 'content-type': 'application/json' }) },
    body: hasBody ? JSON.stringify(Object.fromEntries(fields)) : undefined,
    signal,
  }).catch((error: unknown) => {
    if (signal?.aborted) throw error;
    throw new UserError(`The daemon at ${connection.url} does not answer.`, 'Run `ralphd start`.', 'unreachable');
  });
  if (!response.ok) throw refusalOf((await response.json()) as ApiError);
  return response.headers.has('content-disposition') ? response : response.json();
}

function refusalOf(refusal: ApiError): Error {
  if (refusal.preflight) return new PreflightError(refusal, refusal.preflight);
  if (refusal.kind === 'internal') return new Error(`${refusal.message} ${refusal.fix}`);
  return new UserError(refusal.message, refusal.fix, refusal.kind);
}
