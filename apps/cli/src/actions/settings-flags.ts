import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { durationHint, durationPattern, type SettingsLayer, UserError } from '@ralphd/contracts';

type SprintLayer = NonNullable<SettingsLayer['sprint']>;

const sameName = [
  'agent',
  'agentCommand',
  'agentArgs',
  'fallback',
  'model',
  'tier',
  'thinking',
  'escalate',
  'adapter',
  'maxIterations',
  'attempts',
  'parallel',
  'maxBudgetUsd',
  'maxTokens',
  'review',
  'sandbox',
  'branch',
  'autoMerge',
] as const satisfies (keyof SettingsLayer)[];

const sameNameInSprint = [
  'focus',
  'roles',
  'roleBudget',
  'sprints',
  'blitz',
  'cycles',
  'fromBacklog',
] as const satisfies (keyof SprintLayer)[];

/** The flags that stand for settings, as commander names them. */
export interface SettingsFlags
  extends Pick<SettingsLayer, (typeof sameName)[number] | 'timeout' | 'idleTimeout' | 'maxTime' | 'promptFile'>,
    Pick<SprintLayer, (typeof sameNameInSprint)[number] | 'codebase' | 'director'> {
  check?: string[];
  once?: boolean;
  tasks?: string | true;
  sdkProvider?: 'claude' | 'codex';
  enhancements?: boolean;
  autoCommit?: boolean;
}

/** Only what was given, so that the project's settings decide the rest. */
export function settingsOf(flags: SettingsFlags): SettingsLayer {
  const sprint = given<SprintLayer>({
    ...Object.fromEntries(sameNameInSprint.map((name) => [name, flags[name]])),
    codebase: flags.codebase && (relative('', existingPath('--codebase', flags.codebase)) || '.'),
    director: flags.director === false ? false : undefined,
  });
  // A command of one's own means the command agent, unless that is only the fallback.
  const ownCommand = flags.agentCommand !== undefined && !flags.fallback?.includes('command');
  return given<SettingsLayer>({
    ...Object.fromEntries(sameName.map((name) => [name, flags[name]])),
    ...(ownCommand && { agent: flags.agent ?? 'command' }),
    ...(flags.sdkProvider && { agent: flags.sdkProvider, adapter: flags.adapter ?? 'sdk' }),
    ...(flags.once && { maxIterations: 1 }),
    ...(flags.autoCommit && { autoMerge: flags.autoMerge ?? true }),
    ...(flags.enhancements === false && { proposals: false }),
    ...(Object.keys(sprint).length > 0 && { sprint }),
    checks: flags.check,
    timeout: durationOf('--timeout', flags.timeout),
    idleTimeout: durationOf('--idle-timeout', flags.idleTimeout),
    maxTime: durationOf('--max-time', flags.maxTime),
    tasks: typeof flags.tasks === 'string' ? existingPath('--tasks', flags.tasks) : undefined,
    promptFile: flags.promptFile && existingPath('--prompt-file', flags.promptFile),
  });
}

export function durationOf(flag: string, value: string | undefined): string | undefined {
  if (value === undefined || durationPattern.test(value)) return value;
  throw new UserError(`${flag} can't be "${value}".`, `It ${durationHint}.`);
}

export function existingPath(flag: string, path: string): string {
  if (existsSync(path)) return resolve(path);
  throw new UserError(`${flag}: ${resolve(path)} does not exist.`, 'Give its path from this folder.', 'not-found');
}

function given<Layer extends object>(layer: Layer): Layer {
  return Object.fromEntries(Object.entries(layer).filter(([, value]) => value !== undefined)) as Layer;
}
