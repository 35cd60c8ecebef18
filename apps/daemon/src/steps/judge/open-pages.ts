import { constants, realpathSync } from 'node:fs';
import { open, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Check } from '@ralphd/contracts';
import { pagesCheckName, shorten } from '@ralphd/core';
import { findBrowser } from '@ralphd/preflight';
import { attempt } from 'es-toolkit';
import { type PageCheckRequest, PageReport } from '../../pages/page-report.ts';
import { newId } from '../../store/index.ts';
import type { StepContext } from '../context.ts';
import { type CommandResult, runCommand } from '../lanes/run-command.ts';
import { keepScreenshot, largestScreenshot } from '../lanes/screenshots.ts';

export interface RunnableCheck extends Check {
  run(context: StepContext): Promise<CommandResult>;
}

/** The check that opens the app's pages. Null where there is no app to serve, or no browser to open it with. */
export async function pagesCheck({ workplace, task }: StepContext, dev: string | null): Promise<RunnableCheck | null> {
  if (dev === null) return null;
  const { settings } = workplace.loop;
  const browser = findBrowser((await workplace.reach()).env, settings.browser);
  const pages = [...new Set([...settings.pages, ...task.spec.pages])];
  if (browser === null || pages.length === 0) return null;
  const check = { name: pagesCheckName, command: `open ${pages.join(' ')} served by: ${dev}`, formats: false };
  const request = { dev, pages, mustExist: task.spec.pages, browser };
  // A failed check is run twice, and one picture of the same sight is enough.
  const kept = new Set<string>();
  return { ...check, run: (context) => openPages(context, check, request, kept) };
}

async function openPages(
  context: StepContext,
  check: Check,
  request: Omit<PageCheckRequest, 'playwright' | 'reportFile'>,
  kept: Set<string>,
): Promise<CommandResult> {
  const { workplace, lane, task } = context;
  const script = workplace.services.folders.bundle('page-check');
  const playwright = dirname(createRequire(script).resolve('playwright-core/package.json'));
  const reportFile = join(lane.box.temp, `pages-${newId()}.json`);
  const result = await runCommand(context, check, {
    argv: [process.execPath, script, JSON.stringify({ ...request, playwright, reportFile } satisfies PageCheckRequest)],
    access: {
      readable: [
        script,
        join(script, '../../package.json'),
        playwright,
        process.execPath,
        dirname(realpathSync(request.browser)),
      ],
    },
  });
  const reports = await takeReports(reportFile);
  for (const { path, image } of reports) {
    if (!image || kept.has(path + image)) continue;
    kept.add(path + image);
    await keepScreenshot(context, {
      label: path,
      source: 'ralphd',
      iterationId: task.iterationId,
      image: Buffer.from(image, 'base64'),
      extension: '.png',
    });
  }
  const failed = reports.filter(({ faults }) => faults.length > 0);
  if (result.status === 'passed' || failed.length === 0) return { ...result, failingTests: [] };
  const faults = failed.map(({ path, faults }) => `${path}: ${faults.join('\n')}`).join('\n');
  return {
    ...result,
    failingTests: failed.map(({ path }) => path),
    excerpt: shorten(`${shorten(faults, 1500)}\n\n${result.excerpt}`, 2500),
  };
}

/** The app could have put a symlink or a pipe in the report's place. */
async function takeReports(path: string): Promise<PageReport[]> {
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch(() => null);
  if (!file) return [];
  try {
    const stats = await file.stat();
    const text = stats.isFile() && stats.size < 5 * largestScreenshot ? await file.readFile('utf8') : '';
    const [, reports] = attempt(() => PageReport.array().parse(JSON.parse(text)));
    return reports ?? [];
  } finally {
    await file.close();
    await rm(path, { force: true, recursive: true });
  }
}
