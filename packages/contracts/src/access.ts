import { z } from 'zod';

export type Environment = Record<string, string>;

/** What a process may reach from inside the sandbox, beyond its lane. Paths are absolute. */
export interface Access {
  /** `example.com`, `*.example.com` or `127.0.0.1:8080`. */
  hosts: string[];
  /** The exact variables to set. */
  env: Environment;
  readable: string[];
  writable: string[];
  /** Stays read-only, and cannot be created, even below a writable path. */
  protected: string[];
}

export function combineAccess(...parts: Partial<Access>[]): Access {
  const all = (key: Exclude<keyof Access, 'env'>): string[] => [...new Set(parts.flatMap((part) => part[key] ?? []))];
  return {
    hosts: all('hosts'),
    env: Object.assign({}, ...parts.map((part) => part.env)),
    readable: all('readable'),
    writable: all('writable'),
    protected: all('protected'),
  };
}

/** One widening of access, which the user approves once. `key` holds its content, so a change asks again. */
export const Grant = z.object({
  key: z.string(),
  title: z.string(),
  /** What it lets the agent do: "the agent can migrate this database". */
  reach: z.string(),
});
export type Grant = z.infer<typeof Grant>;

export const PreflightItem = z.object({
  name: z.string(),
  status: z.enum(['ok', 'warn', 'fail']),
  detail: z.string(),
  /** The exact command or step that mends it. */
  fix: z.string().nullable(),
  /** Whether `--fix` can run `fix` with nobody at the keyboard. */
  fixable: z.boolean().optional(),
  /** Present while the item waits for the user's approval. */
  grant: Grant.optional(),
});
export type PreflightItem = z.infer<typeof PreflightItem>;

/** An MCP server that a project lists in `file`. Its texts name variables as `${NAME}` or `${NAME:-default}`. */
export type McpServerConfig = { name: string; file: string } & (
  | { kind: 'local'; command: string; args: string[]; env: Environment }
  | { kind: 'remote'; transport: 'http' | 'sse'; url: string; headers: Record<string, string> }
);
