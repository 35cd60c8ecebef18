import { reportFailure } from './queries.ts';

/** A plain link can't carry the token, so the bytes are fetched and handed to the browser as a blob. */
export async function download(answer: Promise<Response>, fileName: string): Promise<void> {
  try {
    const href = URL.createObjectURL(await (await answer).blob());
    Object.assign(document.createElement('a'), { href, download: fileName }).click();
    URL.revokeObjectURL(href);
  } catch (error) {
    reportFailure(error as Error);
  }
}
