import fastifySwagger from '@fastify/swagger';
import fastifyWebsocket from '@fastify/websocket';
import { type ApiError, socketPath, socketProtocol } from '@ralphd/contracts';
import Fastify, { type FastifyInstance } from 'fastify';
import { jsonSchemaTransform, validatorCompiler } from 'fastify-type-provider-zod';
import type { Daemon, Handlers } from '../commands/handlers.ts';
import { addDashboard } from './dashboard.ts';
import { createGuard } from './guard.ts';
import { addRoutes, answerError } from './routes.ts';
import { serveSocket } from './socket.ts';

const largestBody = 16 << 20;

interface ServerOptions {
  daemon: Daemon;
  handlers: Handlers;
  token: string;
  allowedHosts(): string[];
  /** Requests wait for this: nothing may be asked of a loop before it has been recovered. */
  ready: Promise<void>;
}

/** One port serves the API, its OpenAPI document, the websocket and the dashboard. */
export async function createServer({
  daemon,
  handlers,
  token,
  allowedHosts,
  ready,
}: ServerOptions): Promise<FastifyInstance> {
  const server = Fastify({
    bodyLimit: largestBody,
    forceCloseConnections: true,
    exposeHeadRoutes: true,
    routerOptions: { maxParamLength: 1000 },
    // Given here, Fastify's own JSON Schema compilers are never loaded. Views are built from typed code, so they go out as they are.
    schemaController: {
      compilersFactory: {
        buildValidator: () => validatorCompiler as never,
        buildSerializer: () => () => JSON.stringify,
      },
    },
  });
  server.setErrorHandler(answerError);
  server.setNotFoundHandler((_, reply) =>
    reply.code(404).send({
      kind: 'not-found',
      message: 'There is no such route.',
      fix: 'See /api/openapi.json.',
    } satisfies ApiError),
  );

  await server.register(fastifyWebsocket, {
    options: { maxPayload: 4096, handleProtocols: (offered) => offered.has(socketProtocol) && socketProtocol },
    // A client that has stopped reading would never answer a polite close.
    preClose(done) {
      for (const client of server.websocketServer.clients) client.terminate();
      server.websocketServer.close(() => done());
    },
  });
  server.addHook('onRequest', async (_, reply) => {
    reply.headers({
      'content-security-policy': "default-src 'none'; frame-ancestors 'none'; sandbox",
      'x-content-type-options': 'nosniff',
      'referrer-policy': 'no-referrer',
      'cross-origin-resource-policy': 'same-origin',
      'cache-control': 'no-store',
    });
  });
  server.addHook('onRequest', createGuard(token, allowedHosts));
  server.addHook('onRequest', () => ready);
  await server.register(fastifySwagger, {
    transform: jsonSchemaTransform,
    openapi: {
      openapi: '3.1.0',
      info: { title: 'ralphd', version: daemon.about().version },
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
      security: [{ token: [] }],
    },
  });

  addRoutes(server, daemon, handlers);
  server.get('/api/openapi.json', { schema: { summary: 'This document' } }, () => server.swagger());
  server.get(socketPath, { websocket: true, schema: { hide: true } }, (socket) => serveSocket(daemon, socket));
  addDashboard(server, daemon.folders.dashboard);
  return server;
}
