import { wrapCommandWithSandboxMacOS } from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js';
import { getDefaultWritePaths } from '@anthropic-ai/sandbox-runtime/dist/sandbox/sandbox-utils.js';
import type { SeatbeltRequest } from './protocol.ts';

export function wrapInSeatbelt(request: SeatbeltRequest): string {
  const devices = getDefaultWritePaths().filter((path) => path.startsWith('/dev/'));
  return wrapCommandWithSandboxMacOS({
    command: request.command,
    binShell: '/bin/sh',
    readConfig: { denyOnly: request.hidden, allowWithinDeny: [...request.readable, ...request.writable] },
    writeConfig: { allowOnly: [...devices, ...request.writable], denyWithinAllow: request.protected },
    needsNetworkRestriction: request.proxyPort !== undefined,
    httpProxyPort: request.proxyPort,
    allowLocalBinding: true,
    allowUnixSockets: request.writable,
    allowGitConfig: true,
    allowPty: true,
  });
}
