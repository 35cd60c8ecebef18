import type { Tokens } from '@ralphd/contracts';

export const noTokens: Tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

/** A figure of an event, which may be missing or of the wrong type. */
export function count(value: unknown): number {
  return typeof value === 'number' && Number.isFinite(value) && value > 0 ? value : 0;
}

export function addTokens(a: Tokens, b: Tokens): Tokens {
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
  };
}

export function subtractTokens(a: Tokens, b: Tokens): Tokens {
  return {
    input: count(a.input - b.input),
    output: count(a.output - b.output),
    cacheRead: count(a.cacheRead - b.cacheRead),
    cacheWrite: count(a.cacheWrite - b.cacheWrite),
  };
}
