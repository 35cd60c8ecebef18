import { setTimeout as sleep } from 'node:timers/promises';

/** The first truthy result of `probe`, or null once the time is up. */
export async function until<Result>(
  timeoutMs: number,
  probe: () => Result | Promise<Result>,
  everyMs = 25,
): Promise<Result | null> {
  const deadline = performance.now() + timeoutMs;
  while (performance.now() < deadline) {
    const result = await probe();
    if (result) return result;
    await sleep(everyMs);
  }
  return null;
}
