import { type Environment, links } from '@ralphd/contracts';
import { firstLoadBytes, type Ralphd, scriptAgent, taskProject, until } from '@ralphd/e2e';
import { findBrowser } from '@ralphd/preflight';
import { chromium, type Locator, type Page } from 'playwright-core';
import { textLine } from './flood.ts';
import { type Benchmark, type Figure, insist, mb, median, ms, percentile, repeat } from './measure.ts';
import { withAgent, withDaemon } from './runners.ts';
import { standIn } from './stand-in.ts';

/** The page's own, for the functions that are sent there. */
declare function requestAnimationFrame(draw: (time: number) => void): void;

const entries = 100_000;
const tasks = 10_000;

/** Prose with Markdown, and a tool call with its result, in turn. */
function transcript(): string {
  const line = (type: string, block: object): string => `${JSON.stringify({ type, message: { content: [block] } })}\n`;
  const entry = (at: number): string =>
    [
      textLine(`Entry ${at}: the **total** in \`cart.js\` is off by a cent, so I will run its test again.`),
      line('assistant', { type: 'tool_use', id: `t${at}`, name: 'Bash', input: { command: `npm test -- ${at}` } }),
      line('user', { type: 'tool_result', tool_use_id: `t${at - 1}`, content: 'ok 1 - adds\n'.repeat(8) }),
    ][at % 3] ?? '';
  return Array.from({ length: entries }, (_, at) => entry(at)).join('');
}

/** From a click to the first frame that has the text, timed in the page. */
function timeToShow(control: Locator, label: string, text: string): Promise<number> {
  return control.evaluate(
    async (element, [label, text = '']) => {
      const began = performance.now();
      element.focus();
      element.click();
      const list = () => element.ownerDocument.querySelector(`section[aria-label="${label}"]`);
      do await new Promise(requestAnimationFrame);
      while (!list()?.textContent?.includes(text));
      return performance.now() - began;
    },
    [label, text],
  );
}

async function scrolling(page: Page, label: string, pixels: number): Promise<string> {
  const region = page.getByRole('region', { name: label });
  await region.hover();
  await page.mouse.wheel(0, pixels);
  const { frames, moves } = await region.evaluate(async (list, pixels) => {
    const frames: number[] = [];
    const seen = new Set<string | null>();
    for (let last = await new Promise(requestAnimationFrame); frames.length < 600; ) {
      list.scrollBy(0, pixels);
      const now = await new Promise(requestAnimationFrame);
      frames.push(now - last);
      seen.add(list.textContent);
      last = now;
    }
    return { frames, moves: seen.size };
  }, pixels);
  insist(moves > 300, `"${label}" did not scroll`);
  const session = await page.context().newCDPSession(page);
  await session.send('HeapProfiler.collectGarbage');
  const { usedSize } = await session.send('Runtime.getHeapUsage');
  return `frames: median ${ms(median(frames))}, p95 ${ms(percentile(frames, 0.95))}; heap ${mb(usedSize)}`;
}

async function longTranscript(ralphd: Ralphd, page: Page, runs: number): Promise<Figure[]> {
  const env = withAgent(ralphd, standIn('cat "$here/transcript"', { transcript: transcript() }));
  await ralphd.run({ path: taskProject(['A']).path, env, flags: { agent: 'claude', sandbox: 'none' } });
  const times = await repeat(runs, async () => {
    await page.goto(`${ralphd.url}/history?tab=iterations`, { waitUntil: 'networkidle' });
    return timeToShow(
      page.getByRole('link', { name: 'Do A' }),
      'Transcript entries',
      `Entry ${entries - 1}: the total`,
    );
  });
  return [
    { name: 'Open a transcript of 100,000 entries', value: ms(median(times)), target: '500 ms' },
    { name: 'Scroll it back, 600 frames of 100 px', value: await scrolling(page, 'Transcript entries', -100) },
  ];
}

async function longList(ralphd: Ralphd, page: Page, runs: number): Promise<Figure[]> {
  const agent = scriptAgent('mark working; exec sleep 3600');
  const { path } = taskProject(Array.from({ length: tasks }, (_, at) => `T${at + 1}`));
  const { id } = await ralphd.begin({ path, flags: agent.flags });
  await agent.reached('working');
  const times = await repeat(runs, async () => {
    await page.goto(ralphd.url + links.loop(id), { waitUntil: 'networkidle' });
    return timeToShow(page.getByRole('tab', { name: 'Tasks' }), 'Task list', 'Do T9');
  });
  return [
    { name: 'Open a list of 10,000 tasks', value: ms(median(times)), target: '500 ms' },
    { name: 'Scroll it, 600 frames of 100 px', value: await scrolling(page, 'Task list', 100) },
  ];
}

/** The agent prints the time ten times a second, and the page notes the frame in which each line first is. */
async function lineToPage(ralphd: Ralphd, page: Page): Promise<Figure> {
  const { flags } = scriptAgent(`exec bash -c 'while :; do echo "at $EPOCHREALTIME."; sleep 0.1; done'`);
  const { id: loopId } = await ralphd.begin({ path: taskProject(['A']).path, flags });
  await until('the agent', async () => (await ralphd.api.listIterations({ loopId }))[0]);
  await page.goto(ralphd.url + links.loop(loopId), { waitUntil: 'networkidle' });
  const delays = await page.getByRole('region', { name: 'Transcript entries' }).evaluate(async (list) => {
    const since = Date.now();
    const delays = new Map<number, number>();
    while (delays.size < 100) {
      await new Promise(requestAnimationFrame);
      for (const [, seconds] of list.textContent?.matchAll(/at ([\d.]+)\./g) ?? []) {
        const printed = Number(seconds) * 1000;
        if (printed > since && !delays.has(printed)) delays.set(printed, Date.now() - printed);
      }
    }
    return [...delays.values()];
  });
  return {
    name: "An agent's line to the page",
    value: `median ${ms(median(delays))}, p95 ${ms(percentile(delays, 0.95))}`,
  };
}

export const dashboard: Benchmark = ({ runs }) =>
  withDaemon(async (ralphd) => {
    const browser = await chromium.launch({ executablePath: findBrowser(process.env as Environment) ?? undefined });
    try {
      const page = await browser.newPage();
      await page.goto(ralphd.signInLink, { waitUntil: 'networkidle' });
      const sizes = await firstLoadBytes(ralphd);
      return [
        {
          name: "The heaviest page's first load of script, gzipped",
          value: `${Math.round(Math.max(...sizes) / 1000)} KB`,
          target: '250 KB',
        },
        ...(await longTranscript(ralphd, page, runs)),
        ...(await longList(ralphd, page, runs)),
        await lineToPage(ralphd, page),
      ];
    } finally {
      await browser.close();
    }
  });
