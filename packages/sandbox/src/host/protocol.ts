import type { Environment } from '@ralphd/contracts';

export interface ProxyRequest {
  hosts: string[];
  /** The user's proxy variables: allowed traffic goes on through that proxy. */
  upstream: Environment;
  /** A socket's name in the helper's folder, or a loopback port that asks for this password. */
  listen: { socket: string } | { password: string };
}

export interface SeatbeltRequest {
  command: string;
  hidden: string[];
  readable: string[];
  writable: string[];
  protected: string[];
  /** Undefined shares this machine's network. */
  proxyPort: number | undefined;
}

/** What the daemon can ask of the helper process. */
export interface HostCalls {
  /** Resolves to the port, or to 0 for a socket. */
  openProxy(proxyId: string, request: ProxyRequest): Promise<number>;
  closeProxy(proxyId: string): Promise<void>;
  /** Resolves to the shell command that runs `command` under Seatbelt. */
  seatbelt(request: SeatbeltRequest): Promise<string>;
}

export interface HostCall {
  id: number;
  name: keyof HostCalls;
  args: unknown[];
}

export type HostMessage =
  | { type: 'result'; id: number; value: unknown }
  | { type: 'failure'; id: number; message: string }
  | { type: 'refused'; proxyId: string; host: string };
