// The helper process that holds @anthropic-ai/sandbox-runtime, so that the daemon carries neither it nor any traffic.
import type { HostCall, HostCalls, HostMessage } from './host/protocol.ts';
import { openProxy, type RunningProxy } from './host/proxy.ts';
import { wrapInSeatbelt } from './host/seatbelt.ts';

const proxies = new Map<string, RunningProxy>();

function send(message: HostMessage): void {
  process.send?.(message);
}

const calls: HostCalls = {
  async openProxy(proxyId, request) {
    const proxy = await openProxy(request, (host) => send({ type: 'refused', proxyId, host }));
    proxies.set(proxyId, proxy);
    return proxy.port;
  },
  async closeProxy(proxyId) {
    proxies.get(proxyId)?.close();
    proxies.delete(proxyId);
  },
  seatbelt: async (request) => wrapInSeatbelt(request),
};

process.on('message', ({ id, name, args }: HostCall) => {
  (calls[name] as (...args: unknown[]) => Promise<unknown>)(...args).then(
    (value) => send({ type: 'result', id, value }),
    (error: Error) => send({ type: 'failure', id, message: error.message }),
  );
});

// The channel closes when the daemon has no more use for this process, and when the daemon dies.
process.on('disconnect', () => {
  for (const proxy of proxies.values()) proxy.close();
  process.exit();
});
