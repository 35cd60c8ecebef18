// Usage: npm run screenshots [-- FOLDER]. With a folder, every screen goes there too, in both themes and widths.
import { join } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import { openScratchRoot, realAgentEnvironment, startScriptedModel } from '@ralphd/testkit';
import { Ralphd, until } from '../harness/index.ts';
import { nextStep } from './sessions.ts';
import { stage } from './stage.ts';

interface Places {
  browser: string;
  readme: string;
  everything?: string;
}

async function show(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await page.locator('h1').waitFor();
  // One read leads to the next, so the page is ready only once it has stopped fetching.
  const fetched = () => page.evaluate("performance.getEntriesByType('resource').length");
  await until('the page to rest', async () => {
    const before = await fetched();
    await page.waitForTimeout(700);
    return (await page.locator('[aria-label=Loading]').count()) === 0 && (await fetched()) === before;
  });
}

async function takeEvery(page: Page, origin: string, screens: Record<string, string>, folder: string): Promise<void> {
  for (const [name, address] of Object.entries(screens)) {
    for (const width of [1280, 390]) {
      await page.setViewportSize({ width, height: 844 });
      await show(page, origin + address);
      for (const colorScheme of ['light', 'dark'] as const) {
        await page.emulateMedia({ colorScheme });
        const path = join(folder, `${name}-${width}-${colorScheme}.png`);
        await page.screenshot({ path, fullPage: true, scale: 'css', animations: 'disabled' });
      }
    }
  }
}

/** The real daemon, sandbox and Claude Code do the work in the pictures; only the model is scripted. */
export async function takeScreenshots({ browser: executablePath, readme, everything }: Places): Promise<void> {
  const removeScratch = openScratchRoot();
  const model = await startScriptedModel(nextStep);
  const ralphd = new Ralphd(realAgentEnvironment('claude', model.url));
  const browser = await chromium.launch({ executablePath });
  try {
    const screens = await stage(await ralphd.start());
    const page = await browser.newPage({ deviceScaleFactor: 1.5, reducedMotion: 'reduce' });
    await show(page, ralphd.signInLink);
    await page.setViewportSize({ width: 1120, height: 850 });
    await page.screenshot({ path: join(readme, 'home.png') });
    if (everything) await takeEvery(page, ralphd.url, screens, everything);

    // The first picture has the question, so the second shows the loop once it is answered.
    for (const { id } of await ralphd.api.listJudgments({}))
      await ralphd.api.answerJudgment({ judgmentId: id, answer: '1' });
    await page.setViewportSize({ width: 1280, height: 884 });
    await page.emulateMedia({ colorScheme: 'dark' });
    await show(page, ralphd.url + screens.loop);
    await page.screenshot({ path: join(readme, 'loop.png') });
  } finally {
    await browser.close();
    await ralphd.stop();
    await model.stop();
    removeScratch();
  }
}
