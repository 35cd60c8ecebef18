import { setTimeout as sleep } from 'node:timers/promises';

/** Waits for something to become true, and returns it. */
export async function until<Value>(
  what: string,
  read: () => Value | Promise<Value>,
  timeoutMs = 60_000,
): Promise<Exclude<Value, false | null | undefined>> {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(25)) {
    const value = await read();
    if (value !== false && value !== null && value !== undefined)
      return value as Exclude<Value, false | null | undefined>;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}
