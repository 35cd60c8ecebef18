import type { ApiError } from '@ralphd/contracts';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { isToken } from './token.ts';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** The dashboard's own files hold nothing private. Every other route needs the token. */
    needsNoToken?: boolean;
  }
}

const loopbackNames = ['localhost', '127.0.0.1', '[::1]'];

/** The API can run commands, so each request must come to one of our names, from our own page, with the token. */
export function createGuard(token: string, allowedHosts: () => string[]) {
  return async (request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply | undefined> => {
    const refuse = (status: number, message: string, fix: string): FastifyReply =>
      reply.code(status).send({ kind: 'unauthorized', message, fix } satisfies ApiError);
    const { host, origin, authorization, 'sec-websocket-protocol': protocols } = request.headers;

    const asked = parse(`http://${host}`);
    if (
      asked?.username !== '' ||
      !(
        loopbackNames.includes(asked.hostname) ||
        allowedHosts().some((name) => [asked.host, asked.hostname].includes(name))
      )
    ) {
      return refuse(403, 'ralphd does not answer to that host name.', 'Add it to `allowedHosts` in config.yaml.');
    }
    // The port counts: an agent's dev server is on localhost too.
    const from = origin === undefined ? asked : parse(origin);
    if (!from || (from.host !== asked.host && !allowedHosts().includes(from.host)))
      return refuse(403, 'Requests from other sites are refused.', 'Use the dashboard.');
    if (request.routeOptions.config.needsNoToken) return undefined;

    const offered =
      /^Bearer (.+)$/i.exec(authorization ?? '')?.[1] ?? /\btoken\.(\w+)/.exec(protocols ?? '')?.[1] ?? '';
    return isToken(offered, token) ? undefined : refuse(401, 'This needs the token.', 'Run `ralphd open` to sign in.');
  };
}

function parse(url: string): URL | null {
  return URL.canParse(url) ? new URL(url) : null;
}
