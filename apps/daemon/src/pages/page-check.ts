// Runs inside the sandbox: serves the app, opens each page, and fails on a page error or a 5xx.
import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser } from 'playwright-core';
import type { PageCheckRequest, PageReport } from './page-report.ts';

const serveTimeoutMs = 90_000;
const request = JSON.parse(process.argv[2] ?? '') as PageCheckRequest;
const origin = `http://localhost:${process.env.PORT}`;

/** Only pages use the sandbox's proxy. The browser's own calls home would fill the inbox with refused hosts. */
const proxyUrl = process.env.HTTPS_PROXY ? new URL(process.env.HTTPS_PROXY) : undefined;
const proxy = proxyUrl && {
  server: `${proxyUrl.protocol}//${proxyUrl.host}`,
  username: decodeURIComponent(proxyUrl.username),
  password: decodeURIComponent(proxyUrl.password),
  bypass: 'localhost,127.0.0.1,[::1]',
};

/** The launcher ends the server with everything else that this process started. */
async function serve(): Promise<void> {
  const server = spawn('sh', ['-c', request.dev], {
    stdio: ['ignore', 'inherit', 'inherit'],
    env: { ...process.env, BROWSER: 'none' },
  });
  for (const deadline = Date.now() + serveTimeoutMs; Date.now() < deadline; await sleep(100)) {
    const signal = AbortSignal.timeout(serveTimeoutMs);
    if (await fetch(origin, { method: 'HEAD', redirect: 'manual', signal }).catch(() => null)) return;
    if (server.exitCode || server.signalCode)
      throw new Error(
        `\`${request.dev}\` exited with ${server.exitCode ?? server.signalCode} before it served anything.`,
      );
  }
  throw new Error(`\`${request.dev}\` did not serve $PORT within ${serveTimeoutMs / 1000} s.`);
}

async function visit(browser: Browser, path: string): Promise<PageReport> {
  const page = await browser.newPage({ proxy, viewport: { width: 1280, height: 800 } });
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(`page error: ${error.stack ?? error.message}`));
  page.on('response', (response) => {
    if (response.status() >= 500 && response.url().startsWith(origin))
      faults.push(`${response.status()} from ${response.url().slice(origin.length)}`);
  });
  try {
    const response = await page.goto(`${origin}/${path.replace(/^\/+/, '')}`, { timeout: 60_000 });
    if (response?.status() === 404 && request.mustExist.includes(path))
      faults.push('404: the task names this page, and it is not there');
    // Apps that poll never go idle.
    await page.waitForLoadState('networkidle', { timeout: 3000 }).catch(() => {});
    return { path, faults, image: (await page.screenshot()).toString('base64') };
  } catch (error) {
    return { path, faults: [...faults, (error as Error).message], image: null };
  } finally {
    await page.close();
  }
}

try {
  const { chromium } = createRequire(import.meta.url)(request.playwright) as typeof import('playwright-core');
  const [browser] = await Promise.all([
    chromium.launch({ executablePath: request.browser, args: proxy ? ['--no-proxy-server'] : [] }),
    serve(),
  ]);
  const reports: PageReport[] = [];
  for (const path of request.pages) reports.push(await visit(browser, path));
  await browser.close();
  writeFileSync(request.reportFile, JSON.stringify(reports));
  for (const { path, faults } of reports)
    console.log(faults.length > 0 ? `FAIL ${path}\n${faults.join('\n')}` : `ok ${path}`);
  process.exit(reports.some(({ faults }) => faults.length > 0) ? 1 : 0);
} catch (error) {
  console.error(`Error: ${(error as Error).message}`);
  process.exit(1);
}
