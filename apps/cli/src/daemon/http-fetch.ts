import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';

// An `import` would read the module's lazy getters, and on newer Nodes they load all of `fetch`.
const { request } = process.getBuiltinModule('node:http');

/**
 * The part of `fetch` that the client uses. Node's own takes longer to load than `ralphd status` takes to run,
 * and gives up on an answer that is silent for five minutes, as a followed transcript can be.
 */
export async function httpFetch(url: string, init: RequestInit): Promise<Response> {
  const message = await new Promise<IncomingMessage>((resolve, reject) => {
    const headers = init.headers as Record<string, string>;
    request(url, { method: init.method, headers, signal: init.signal ?? undefined, agent: false }, resolve)
      .on('error', reject)
      .end(init.body);
  });
  const response = {
    ok: (message.statusCode ?? 500) < 400,
    headers: { has: (name: string) => name in message.headers },
    json: () => json(message),
    get body() {
      return Readable.toWeb(message);
    },
  };
  return response as unknown as Response;
}
