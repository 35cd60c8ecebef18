import type { Activity, ToolKind, TranscriptEntry } from '@ralphd/contracts';
import { isTestPath } from '../guards/test-paths.ts';

const byTool: Record<Exclude<ToolKind, 'shell' | 'edit' | 'other'>, Activity> = {
  read: 'reading',
  search: 'reading',
  web: 'researching',
  plan: 'planning',
};

/** What comes before the word that says what a command does: variables, wrappers, package managers, folders. */
const preamble =
  /^(?:\w+=\S*\s+|-\S+\s+|(?:sudo|env|time|timeout \S+|npx|bunx|npm|pnpm|yarn|bun|deno|uvx?|poetry|bundle|run|exec|dlx|python3?|go|cargo|make|just|dotnet|mvn|gradlew?|rake)\s+|\S*\/(?=\w))*/;

/** The first row that matches any command of a shell line names the line's activity. */
const byCommand: [RegExp, Activity][] = [
  [/^git (?:add|commit)\b/, 'committing'],
  [
    /^(?:tests?(?![\w-]| -| ["$])|vitest|jest|mocha|pytest|unittest|nextest|rspec|bats|node .*--test|playwright test)/,
    'testing',
  ],
  [/^(?:tsc|type-?check|check-types|mypy|pyright)\b/, 'type checking'],
  [
    /^(?:lint|eslint|biome|oxlint|prettier|ruff|black|flake8|clippy|vet|golangci-lint|rubocop|knip|format|fmt)\b/,
    'linting',
  ],
  [/^(?:build|compile|make$|(?:next|vite|docker) build|webpack|esbuild)/, 'building'],
  [/^(?:install|ci|i|add|sync|(?:pip3?|apt|apt-get|brew|gem|playwright) install)\b/, 'installing'],
  [/^(?:playwright|playwright-cli|agent-browser|chromium)\b/, 'browsing'],
  [/^(?:cat|head|tail|ls|tree|find|grep|rg|wc|sed -n|git (?:status|log|diff|show))\b/, 'reading'],
];

/** What the agent is doing as of this entry, or null where the entry says nothing new. */
export function activityOf(entry: TranscriptEntry): Activity | null {
  if (entry.type === 'text' || entry.type === 'thinking' || entry.type === 'tool_result') return 'thinking';
  if (entry.type === 'todos') return 'planning';
  if (entry.type !== 'tool_call') return null;
  if (entry.tool === 'shell') return shellActivity(entry.subject.slice(0, 2_000));
  if (entry.tool === 'edit') return editActivity(entry.subject);
  if (entry.tool === 'other') return /browser|playwright|chrome/i.test(entry.name) ? 'browsing' : 'running';
  return byTool[entry.tool];
}

function editActivity(path: string): Activity {
  return isTestPath(path) ? 'writing tests' : 'implementing';
}

function shellActivity(line: string): Activity {
  const script = line.replace(/^\S*sh -l?c ['"]?|['"]$/g, '');
  const written = /\bcat (?:<<\S+ )?>>? ?['"]?([^\s'"]+)/.exec(script)?.[1];
  if (written) return editActivity(written);
  // What follows a pipe only filters the output.
  const commands = script.split(/&&|\|\||[;\n]/).map((command) => command.trim().replace(preamble, ''));
  return byCommand.find(([pattern]) => commands.some((command) => pattern.test(command)))?.[1] ?? 'running';
}
