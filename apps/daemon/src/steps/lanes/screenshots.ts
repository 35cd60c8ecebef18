import { mkdir, writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { Screenshot } from '@ralphd/contracts';
import { newId } from '../../store/index.ts';
import { type StepContext, shownId } from '../context.ts';

export const agentScreenshotsFolder = '.agent/screenshots';
export const largestScreenshot = 20 << 20;
const mostPerIteration = 30;

/** Raster formats only: an SVG can hold a script. */
export const imageTypes: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.webp': 'image/webp',
};

export async function keepScreenshot(
  { store, workplace, task }: StepContext,
  shot: Pick<Screenshot, 'label' | 'source' | 'iterationId'> & { image: Buffer; extension: string },
): Promise<void> {
  const { image, extension, ...fields } = shot;
  const folder = workplace.services.folders.loop(workplace.loopId, 'screenshots');
  const file = newId() + extension;
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, file), image);
  const taskId =
    task.kind === 'chore'
      ? null
      : (shownId(task) ?? `iteration ${store.iterations.get(fields.iterationId ?? 0).number}`);
  store.screenshots.add({
    ...fields,
    loopId: workplace.loopId,
    taskId,
    title: task.kind === 'chore' ? 'Before the loop' : task.title,
    file,
  });
}

export async function collectAgentScreenshots(context: StepContext, iterationId: number, since: number): Promise<void> {
  const { lane, workplace } = context;
  const paths = await lane.files.filesChangedSince(workplace.site.gitPath(agentScreenshotsFolder) ?? '', since);
  for (const path of paths.slice(0, mostPerIteration)) {
    const extension = posix.extname(path).toLowerCase();
    const image = extension in imageTypes ? await lane.files.readFile(path, largestScreenshot) : null;
    if (image)
      await keepScreenshot(context, { label: posix.basename(path), source: 'agent', iterationId, image, extension });
  }
}
