import type { SessionRequest } from '../adapter.ts';

/** A flag and its value, or nothing when there is no value. */
export function flag(name: string, value: string | number | null | undefined): string[] {
  return value == null ? [] : [name, String(value)];
}

export function extraArguments({ settings, args }: SessionRequest): string[] {
  return [...(settings.args ?? []), ...args];
}

/** Flags by name, and whether a value follows each. */
export type Flags = Record<string, 'value' | 'switch'>;

export function withoutFlags(args: string[], flags: Flags): string[] {
  return args.filter(
    (argument, index) =>
      !Object.hasOwn(flags, argument.replace(/=.*/s, '')) && flags[args[index - 1] ?? ''] !== 'value',
  );
}

interface Permissions {
  /** Every flag that sets the CLI's permissions. */
  flags: Flags;
  autonomous: string[];
  readOnly: string[];
}

/** The permission flags, then the user's arguments. The user's own permissions replace ours, but never read-only mode. */
export function permissionsAndExtras(request: SessionRequest, { flags, autonomous, readOnly }: Permissions): string[] {
  const extras = extraArguments(request);
  const others = withoutFlags(extras, flags);
  if (request.readOnly) return [...readOnly, ...others];
  return others.length < extras.length ? extras : [...autonomous, ...extras];
}
