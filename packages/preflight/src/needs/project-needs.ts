import type { Scripts } from '../commands/manifest.ts';
import type { ManagerName } from '../commands/package-manager.ts';

/** One `configSchema` call. */
export interface Declaration {
  file: string;
  /** The variable that switches the whole group on. */
  flag: string | null;
  /** One name of each list must be set. */
  required: string[][];
  optional: string[];
}

export type McpServer = { name: string; file: string; variables: string[] } & (
  | { kind: 'local'; program: string }
  | { kind: 'remote'; host: string }
);

/** A name, and the file that mentions it. */
export interface Mention {
  name: string;
  file: string;
}

/** A settings file that could not be understood. */
export interface Unreadable {
  file: string;
  line: number | null;
}

/** What a project's files say it uses. It holds names, never a variable's value. */
export interface ProjectNeeds {
  projectDir: string;
  /** Each `name` is the id of an entry in the table of services. */
  services: Mention[];
  mcpServers: McpServer[];
  declarations: Declaration[];
  /** Variables that are named but not declared, so nothing says that they are required. */
  hintedVariables: Mention[];
  /** Hosts of registries that only the repository names. */
  registries: Mention[];
  /** The `.env` and MCP files that are committed, and so are in every lane. */
  committedFiles: string[];
  packageManager: ManagerName;
  scripts: Scripts;
  dependencies: string[];
  unreadable: Unreadable[];
}

export function declaredNames({ flag, required, optional }: Declaration): string[] {
  return [...(flag ? [flag] : []), ...required.flat(), ...optional];
}

/** Every variable that the project names, with the first file that does. */
export function namedVariables(needs: Pick<ProjectNeeds, 'declarations' | 'hintedVariables'>): Mention[] {
  const declared = needs.declarations.flatMap((declaration) =>
    declaredNames(declaration).map((name) => ({ name, file: declaration.file })),
  );
  return firstOfEach([...declared, ...needs.hintedVariables]);
}

export function firstOfEach<T extends { name: string }>(all: T[]): T[] {
  const seen = new Set<string>();
  return all.filter(({ name }) => !seen.has(name) && seen.add(name));
}

/** Whether a project may ask for it. The rest describe the machine, or ralphd and the frameworks set them. */
export function isProjectVariable(name: string): boolean {
  return (
    /^[A-Za-z_]\w*$/.test(name) &&
    !/^(NODE_ENV|NODE_OPTIONS|PORT|CI|PATH|HOME|USER|PWD|SHELL|TMPDIR|(LD|DYLD|RALPHD)_.*)$/.test(name)
  );
}
