import type { Iteration } from '@ralphd/contracts';
import type { Ralphd } from './ralphd.ts';

/** The exact bytes that an iteration's agent printed, as text. */
export async function transcriptOf({ api }: Ralphd, loopId: string, number: number): Promise<string> {
  const [iteration] = await api.listIterations({ loopId, number });
  if (!iteration) throw new Error(`The loop has no iteration ${number}.`);
  return (await api.downloadTranscript({ iterationId: iteration.id, raw: true })).text();
}

/** How each of a loop's iterations ended, oldest first. */
export async function resultsOf({ api }: Ralphd, loopId: string): Promise<Iteration['result'][]> {
  return (await api.listIterations({ loopId, limit: 1000 })).map(({ result }) => result).reverse();
}
