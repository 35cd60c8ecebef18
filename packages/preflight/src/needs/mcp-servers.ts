import { type ParseError, parse } from 'jsonc-parser';
import { z } from 'zod';
import { webHost } from '../host/addresses.ts';
import { readText } from '../host/files.ts';
import { firstOfEach, isProjectVariable, type McpServer, type Unreadable } from './project-needs.ts';

const Entry = z.looseObject({
  command: z.string().optional(),
  url: z.string().optional(),
  disabled: z.boolean().optional(),
});
const McpSettings = z.object({ mcpServers: z.record(z.string(), Entry).default({}) });

export function readMcpServers(projectDir: string): { servers: McpServer[]; unreadable: Unreadable[] } {
  const servers: McpServer[] = [];
  const unreadable: Unreadable[] = [];
  for (const file of ['.mcp.json', '.cursor/mcp.json']) {
    const text = readText(projectDir, file);
    if (!text?.trim()) continue;
    const errors: ParseError[] = [];
    const { data } = McpSettings.safeParse(parse(text, errors, { allowTrailingComma: true }));
    if (!data || errors[0]) {
      unreadable.push({ file, line: errors[0] ? text.slice(0, errors[0].offset).split('\n').length : null });
      continue;
    }
    for (const [name, entry] of Object.entries(data.mcpServers)) {
      if (entry.disabled) continue;
      const references = JSON.stringify(entry).matchAll(/\$\{(?:env:)?([A-Z_][A-Z\d_]*)[:}]/g);
      const common = {
        name,
        file,
        variables: [...references].map(([, variable = '']) => variable).filter(isProjectVariable),
      };
      const host = webHost(entry.url ?? '');
      if (host) servers.push({ ...common, kind: 'remote', host });
      else if (entry.command) servers.push({ ...common, kind: 'local', program: entry.command });
    }
  }
  return { servers: firstOfEach(servers), unreadable };
}
