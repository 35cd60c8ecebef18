import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { FastifyInstance, FastifyReply } from 'fastify';

/** Nothing but our own files and this page's own inline scripts may load or run, and nothing may leave. */
function policyFor(html: string): string {
  const scripts = [...html.matchAll(/<script(?![^>]*\ssrc=)[^>]*>(.*?)<\/script>/gs)];
  const hashes = scripts.map(([, script = '']) => `'sha256-${createHash('sha256').update(script).digest('base64')}'`);
  return [
    "default-src 'none'",
    `script-src 'self' ${hashes.join(' ')}`.trim(),
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' blob: data:",
    "font-src 'self'",
    "connect-src 'self'",
    "manifest-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}

/** Serves the exported dashboard: `/loop` is `loop.html`. */
export function addDashboard(server: FastifyInstance, root: string): void {
  const sendPage = async (reply: FastifyReply, name: string): Promise<FastifyReply> => {
    const html = await readFile(join(root, `${name}.html`), 'utf8').catch(() => null);
    if (html === null && name !== '404') return sendPage(reply.code(404), '404');
    const page = html ?? 'The dashboard is not built. Run `npm run build`.';
    return reply.type('text/html; charset=utf-8').header('content-security-policy', policyFor(page)).send(page);
  };

  server.get<{ Params: { '*': string } }>(
    '/*',
    { config: { needsNoToken: true }, schema: { hide: true } },
    async (request, reply) => {
      const path = request.params['*'];
      if (path.startsWith('api/')) return reply.callNotFound();
      const page = /^([\w/-]*?)\/?(\.html)?$/.exec(path)?.[1];
      if (page !== undefined) return sendPage(reply, page || 'index');
      const { send } = await import('@fastify/send').then((module) => module.default);
      const caching = path.startsWith('_next/static/') ? { maxAge: '365d', immutable: true } : {};
      const { statusCode, headers, stream } = await send(request.raw, encodeURI(path), {
        root,
        index: false,
        ...caching,
      });
      return reply.code(statusCode).headers(headers).send(stream);
    },
  );
}
