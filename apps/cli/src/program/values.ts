import type { AgentName, ProposalStatus, SandboxName, Tier } from '@ralphd/contracts';
import { Argument, InvalidArgumentError } from 'commander';

/** Lists a union's members without loading its Zod schema. The compiler sees one that is missing. */
function membersOf<Union extends string>(members: Record<Union, true>): string[] {
  return Object.keys(members);
}

export const agentNames = membersOf<AgentName>({ claude: true, codex: true, gemini: true, devin: true, command: true });
export const sandboxNames = membersOf<SandboxName>({ native: true, docker: true, sbx: true, none: true });
export const tiers = membersOf<Tier>({ low: true, med: true, high: true });
export const proposalStatuses = membersOf<ProposalStatus>({
  pending: true,
  approved: true,
  rejected: true,
  applied: true,
});

function wholeFrom(least: number): (value: string) => number {
  return (value) => {
    if (/^\d{1,15}$/.test(value) && Number(value) >= least) return Number(value);
    throw new InvalidArgumentError(`It must be a whole number, ${least} or more.`);
  };
}

export const whole = wholeFrom(0);
export const count = wholeFrom(1);

export function dollars(value: string): number {
  if (/^\d*\.?\d+$/.test(value) && Number(value) > 0) return Number(value);
  throw new InvalidArgumentError('It must be an amount above 0, such as 20 or 2.50.');
}

/** Refuses the next flag as a value, so that a forgotten value can't swallow a limit. */
export function text(value: string): string {
  if (value.trim() === '') throw new InvalidArgumentError('It must not be empty.');
  if (/^--[a-z-]+(=\S*)?$/.test(value)) throw new InvalidArgumentError('That is a flag, so the value is missing.');
  return value;
}

export function repeated(value: string, before: string[] = []): string[] {
  return [...before, text(value)];
}

export function commaList(value: string, before: string[] = []): string[] {
  return [...before, ...value.split(',').map((part) => text(part.trim()))];
}

export function agentList(value: string, before: string[] = []): string[] {
  const names = commaList(value, before);
  if (names.every((name) => agentNames.includes(name))) return names;
  throw new InvalidArgumentError(`Allowed choices are ${agentNames.join(', ')}.`);
}

export const loopArgument = new Argument('[loop]', "a loop's id or name (default: this project's newest)");

export function idArgument(description: string): Argument {
  return new Argument('<id>', description).argParser(count);
}
