import type { McpServerConfig } from '@ralphd/contracts';
import { type ParseError, parse } from 'jsonc-parser';
import { z } from 'zod';
import { webHost } from '../host/addresses.ts';
import { firstOfEach, isProjectVariable, type McpServer, type Unreadable } from './project-needs.ts';

export const mcpFiles = ['.mcp.json', '.cursor/mcp.json'];

/** Cursor has its own way to name a variable and the project's folder, which is where a server starts. */
const Text = z.coerce.string().transform((text) =>
  text
    .replace(/\$\{env:/g, '${')
    .replace(/\$\{userHome(?=\})/g, '${HOME')
    .replace(/\$\{workspaceFolder\}/g, '.'),
);
const Entry = z.looseObject({
  type: z.string().optional(),
  command: Text.optional(),
  args: z.array(Text).default([]),
  env: z.record(z.string(), Text).default({}),
  url: Text.optional(),
  headers: z.record(z.string(), Text).default({}),
  disabled: z.boolean().optional(),
});
const McpSettings = z.object({ mcpServers: z.record(z.string(), Entry).default({}) });

/** `texts` are those of `mcpFiles`, in order. Of two servers with one name, the first counts. */
export function parseMcpServers(texts: (string | null)[]): { servers: McpServerConfig[]; unreadable: Unreadable[] } {
  const servers: McpServerConfig[] = [];
  const unreadable: Unreadable[] = [];
  for (const [index, file] of mcpFiles.entries()) {
    const text = texts[index]?.replace(/^\uFEFF/, '');
    if (!text?.trim()) continue;
    const errors: ParseError[] = [];
    const { data } = McpSettings.safeParse(parse(text, errors, { allowTrailingComma: true }));
    if (!data || errors[0]) {
      unreadable.push({ file, line: errors[0] ? text.slice(0, errors[0].offset).split('\n').length : null });
      continue;
    }
    for (const [name, { type, command, args, env, url, headers, disabled }] of Object.entries(data.mcpServers)) {
      if (disabled) continue;
      const transport = type === 'sse' || (!type && url?.endsWith('/sse')) ? 'sse' : 'http';
      if (url && webHost(url)) servers.push({ name, file, kind: 'remote', transport, url, headers });
      else if (command) servers.push({ name, file, kind: 'local', ...splitCommand(command, args), env });
    }
  }
  return { servers: firstOfEach(servers), unreadable };
}

/** Cursor also takes a whole command line as `command`. */
function splitCommand(line: string, args: string[]): { command: string; args: string[] } {
  const [command = line, ...words] = /^[\w.-]+ /.test(line) ? line.split(/ +/) : [line];
  return { command, args: [...words, ...args] };
}

/** What a server needs, with none of the values that its settings hold. */
export function needsOf(server: McpServerConfig): McpServer {
  const references = JSON.stringify(server).matchAll(/\$\{([A-Z_][A-Z\d_]*)[:}]/g);
  const variables = [...references].map(([, variable = '']) => variable).filter(isProjectVariable);
  const common = { name: server.name, file: server.file, variables };
  return server.kind === 'local'
    ? { ...common, kind: 'local', program: server.command }
    : { ...common, kind: 'remote', host: webHost(server.url) ?? '' };
}
