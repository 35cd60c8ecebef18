import { join } from 'node:path';
import type { AgentName, McpServerConfig } from '@ralphd/contracts';
import type { Invocation, SessionRequest } from '../adapter.ts';

const reference = /\$\{(\w+)(?::-[^}]*)?\}/g;

/**
 * The arguments and files that give an agent the project's MCP servers; Gemini's are in its session's settings.
 * Variables stay references, so no secret is in them.
 */
export function offerMcpServers(
  agent: AgentName,
  { mcpServers = [], scratchDir }: SessionRequest,
): { args: string[]; files: Invocation['files'] } {
  if (agent === 'codex') {
    const override = (server: McpServerConfig): string =>
      `mcp_servers.project_${server.name.replace(/[^\w-]/g, '_')}=${toml(codexServer(server))}`;
    return { args: mcpServers.flatMap((server) => ['-c', override(server)]), files: [] };
  }
  // Claude reads .mcp.json by itself.
  const others = mcpServers.filter(({ file }) => file !== '.mcp.json');
  if (agent !== 'claude' || others.length === 0) return { args: [], files: [] };
  const path = join(scratchDir, 'mcp.json');
  const content = JSON.stringify({ mcpServers: mcpSettings(others) });
  return { args: [`--mcp-config=${path}`], files: [{ path, content }] };
}

/** The `mcpServers` of Claude's and Gemini's settings. */
export function mcpSettings(servers: McpServerConfig[]): Record<string, object> {
  return Object.fromEntries(
    servers.map((server) => [
      server.name,
      server.kind === 'local'
        ? { command: server.command, args: server.args, env: server.env }
        : { type: server.transport, url: server.url, headers: server.headers },
    ]),
  );
}

/** Codex keeps these from a server, and `npx` or `uvx` needs them in the sandbox. */
const sandboxVariables = [
  ...['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY', 'http_proxy', 'https_proxy', 'no_proxy', 'NODE_USE_ENV_PROXY'],
  ...['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'npm_config_cache', 'npm_config_registry', 'UV_CACHE_DIR'],
];

/** Codex fills in no references: a shell does that for a local server, and a header names its variable. */
function codexServer(server: McpServerConfig): object {
  if (server.kind === 'local') {
    const exports = Object.entries(server.env).map(([name, value]) => `export ${shellWord(`${name}=${value}`)}; `);
    const script = `${exports.join('')}exec ${[server.command, ...server.args].map(shellWord).join(' ')}`;
    const named = [...script.matchAll(reference)].map(([, name]) => name);
    return { command: 'sh', args: ['-c', script], env_vars: [...named, ...sandboxVariables] };
  }
  const config = { url: server.url, http_headers: {}, env_http_headers: {} };
  for (const [header, value] of Object.entries(server.headers)) {
    const [, bearer, variable] = /^(Bearer )?\$\{(\w+)\}$/.exec(value) ?? [];
    if (bearer) Object.assign(config, { bearer_token_env_var: variable });
    else Object.assign(variable ? config.env_http_headers : config.http_headers, { [header]: variable ?? value });
  }
  return config;
}

/** One word, in which only references are filled in. */
function shellWord(text: string): string {
  return `"${text.replace(/["`\\]|\$(?!\{\w+(:-[^}]*)?\})/g, '\\$&')}"`;
}

function toml(value: unknown): string {
  if (typeof value !== 'object' || Array.isArray(value)) return JSON.stringify(value);
  const pairs = Object.entries(value ?? {}).map(([key, item]) => `${JSON.stringify(key)}=${toml(item)}`);
  return `{${pairs.join(',')}}`;
}
