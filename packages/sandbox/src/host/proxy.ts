import { once } from 'node:events';
import { isIP, isIPv6, type Socket } from 'node:net';
import { matchesDomainPatternWithPort } from '@anthropic-ai/sandbox-runtime/dist/sandbox/domain-pattern.js';
import { createHttpProxyServer } from '@anthropic-ai/sandbox-runtime/dist/sandbox/http-proxy.js';
import {
  canonicalizeHost,
  isValidHost,
  resolveParentProxy,
} from '@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js';
import { createResolvedAddressGuard } from '@anthropic-ai/sandbox-runtime/dist/sandbox/resolved-address-guard.js';
import type { ProxyRequest } from './protocol.ts';

export interface RunningProxy {
  port: number;
  close(): void;
}

/** A process that tries endless names must not fill the inbox. */
const mostReports = 50;

/** The runtime's proxy, for one launch. Its `SandboxManager` would allow only one allow-list per process. */
export async function openProxy(
  { hosts, upstream, listen }: ProxyRequest,
  onRefused: (host: string) => void,
): Promise<RunningProxy> {
  const reported = new Set<string>();
  const server = createHttpProxyServer({
    filter(port, spelled) {
      const host = isValidHost(spelled) ? canonicalizeHost(spelled) : undefined;
      if (host === undefined) return false;
      if (hosts.some((pattern) => matchesDomainPatternWithPort(host, port, pattern))) return true;
      const entry = allowListEntry(host, port);
      if (!reported.has(entry) && reported.size < mostReports) {
        reported.add(entry);
        onRefused(entry);
      }
      return false;
    },
    // An allowed name must not lead to this machine.
    lookupFor: createResolvedAddressGuard({ allowedDomains: hosts }).lookupFor,
    parentProxy: resolveParentProxy({
      http: upstream.HTTP_PROXY ?? upstream.http_proxy,
      https: upstream.HTTPS_PROXY ?? upstream.https_proxy,
      noProxy: upstream.NO_PROXY ?? upstream.no_proxy,
    }),
    proxyAuthToken: 'password' in listen ? listen.password : undefined,
  });

  const connections = new Set<Socket>();
  server.on('connection', (socket) => {
    connections.add(socket);
    socket.on('close', () => connections.delete(socket));
  });
  server.listen('socket' in listen ? { path: listen.socket } : { host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const address = server.address();
  return {
    port: typeof address === 'object' && address ? address.port : 0,
    close() {
      server.close();
      for (const socket of connections) socket.destroy();
    },
  };
}

/** An address keeps its port, so that allowing it opens one service and not a whole machine. */
function allowListEntry(host: string, port: number): string {
  if (isIPv6(host)) return `[${host}]:${port}`;
  return isIP(host) || /(^|\.)localhost$/.test(host) ? `${host}:${port}` : host;
}
