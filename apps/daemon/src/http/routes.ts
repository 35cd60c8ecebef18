import {
  ApiError,
  api,
  type EndpointName,
  endpoints,
  type Route,
  UserError,
  type UserErrorKind,
} from '@ralphd/contracts';
import type { FastifyError, FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { hasZodFastifySchemaValidationErrors } from 'fastify-type-provider-zod';
import { z } from 'zod';
import type { Daemon, Download, Handlers } from '../commands/handlers.ts';
import { PreflightRefusal } from '../commands/preflight.ts';

export const errorStatuses: Record<UserErrorKind, number> = {
  invalid: 400,
  unauthorized: 401,
  'not-found': 404,
  conflict: 409,
  preflight: 412,
  unreachable: 400,
};

/** Every route comes from the contracts' table, so the server, the client and the OpenAPI document can't differ. */
export function addRoutes(server: FastifyInstance, daemon: Daemon, handlers: Handlers): void {
  for (const name of Object.keys(endpoints) as EndpointName[]) {
    const [method, url] = endpoints[name];
    const { summary, input, output }: Route = api[name];
    const handle = handlers[name] as (daemon: Daemon, input: object) => unknown;
    const fields = Object.entries<z.ZodType>(input.shape);
    const part = (inPath: boolean) =>
      z.strictObject(Object.fromEntries(fields.filter(([field]) => url.includes(`:${field}`) === inPath)));
    const hasBody = method !== 'GET' && method !== 'DELETE';

    server.route({
      method,
      url,
      schema: {
        operationId: name,
        summary,
        params: part(true),
        [hasBody ? 'body' : 'querystring']: part(false),
        response: { 200: output === 'bytes' ? z.string().describe('A download') : output, default: ApiError },
      },
      preValidation: async (request) => {
        if (hasBody) request.body ??= {};
      },
      async handler({ params, query, body }, reply) {
        const result = await handle(daemon, { ...((hasBody ? body : query) as object), ...(params as object) });
        return output === 'bytes' ? sendDownload(reply, result as Download) : result;
      },
    });
  }
}

/** As an attachment, so that nothing that an agent wrote is ever rendered as one of our pages. */
function sendDownload(reply: FastifyReply, { name, type, body }: Download): FastifyReply {
  return reply.type(type).header('content-disposition', `attachment; filename="${name}"`).send(body);
}

export function answerError(error: FastifyError, request: FastifyRequest, reply: FastifyReply): FastifyReply {
  const send = (status: number, body: ApiError): FastifyReply =>
    reply.code(status).removeHeader('content-disposition').type('application/json').send(body);
  const { message, statusCode = 500 } = error;
  if (error instanceof UserError) {
    const kind = error.kind === 'unreachable' ? 'invalid' : error.kind;
    return send(errorStatuses[kind], {
      kind,
      message,
      fix: error.fix,
      ...(error instanceof PreflightRefusal && { preflight: error.items }),
    });
  }
  const fix = 'See /api/openapi.json for what this route takes.';
  if (hasZodFastifySchemaValidationErrors(error)) {
    const faults = error.validation
      .slice(0, 5)
      .map((fault) => `${fault.instancePath.slice(1).replaceAll('/', '.') || 'The request'}: ${fault.message}.`);
    return send(400, { kind: 'invalid', message: faults.join(' '), fix });
  }
  if (statusCode < 500) return send(statusCode, { kind: 'invalid', message, fix });
  console.error(`${request.method} ${request.routeOptions.url} failed.`, error);
  return send(500, { kind: 'internal', message, fix: 'The details are in daemon.log, in the data folder.' });
}
