import { test as base, expect, type Locator, type Page } from '@playwright/test';
import { type Environment, type LoopDetail, links, type SettingsLayer } from '@ralphd/contracts';
import type { TestRepository } from '@ralphd/testkit';
import { quickCheck } from './projects.ts';
import { Ralphd } from './ralphd.ts';
import type { ScriptAgent } from './script-agent.ts';

/** A daemon of the test's own, and a browser that is signed in to it. */
export class Dashboard {
  readonly page: Page;
  readonly ralphd: Ralphd;

  constructor(page: Page, ralphd: Ralphd) {
    this.page = page;
    this.ralphd = ralphd;
  }

  async visit(address: string): Promise<void> {
    await this.page.goto(`${this.ralphd.url}${address}#token=${this.ralphd.token}`);
    await expect(this.page.getByRole('navigation', { name: 'Main', includeHidden: true })).toBeAttached();
  }

  /** Starts a loop with the quick check, and opens its page. */
  async watch(project: TestRepository, agent: ScriptAgent, flags: SettingsLayer = {}): Promise<LoopDetail> {
    const loop = await this.ralphd.begin({
      path: project.path,
      flags: { ...agent.flags, checks: [quickCheck], ...flags },
    });
    await this.visit(links.loop(loop.id));
    return loop;
  }

  get state(): Locator {
    return this.page.getByRole('status', { name: 'Loop state' });
  }

  panel(name: string): Locator {
    return this.page.getByRole('region', { name, exact: true });
  }

  /** While a dialog is open, only its buttons are within reach. */
  press(name: string | RegExp): Promise<void> {
    return this.page.getByRole('button', { name, exact: true }).click();
  }

  async choose(menu: string, item: string): Promise<void> {
    await this.press(menu);
    await this.page.getByRole('menuitem', { name: item }).click();
  }

  openTab(name: string): Promise<void> {
    return this.page.getByRole('tab', { name }).click();
  }

  /** Every panel has its data, and its code. */
  async loaded(): Promise<void> {
    await expect(this.page.getByRole('heading', { level: 1, includeHidden: true }).first()).toBeAttached();
    await expect(this.page.getByRole('status', { name: 'Loading', includeHidden: true })).toHaveCount(0);
  }
}

async function whatHappened(ralphd: Ralphd): Promise<string> {
  const loops = await ralphd.api.listLoops({}).catch(() => []);
  const events = await Promise.all(loops.map(({ id }) => ralphd.events(id)));
  return [...events.flat().slice(-30), ralphd.log()].join('\n');
}

/** Whatever the journey, it fails on a script error, a breach of the CSP or a request to another origin. */
export const test = base.extend<{ launch: (env?: Environment) => Promise<Dashboard>; dashboard: Dashboard }>({
  async launch({ page }, use, testInfo) {
    const daemons: Ralphd[] = [];
    const faults: string[] = [];
    const noteAddress = (url: string): void => {
      const { host } = new URL(url.replace(/^blob:/, ''));
      if (!daemons.some((ralphd) => ralphd.url.endsWith(`//${host}`))) faults.push(`A request went to ${url}`);
    };
    page.on('request', (request) => noteAddress(request.url()));
    page.on('websocket', (socket) => noteAddress(socket.url()));
    page.on('pageerror', (error) => faults.push(String(error.stack)));
    await page.exposeFunction('noteBreach', (breach: string) => faults.push(breach));
    await page.addInitScript(
      "addEventListener('securitypolicyviolation', (event) => noteBreach(event.violatedDirective + ' refused ' + event.blockedURI))",
    );
    await use(async (env) => {
      const ralphd = new Ralphd(env);
      daemons.push(ralphd);
      return new Dashboard(page, await ralphd.start());
    });
    if (testInfo.errors.length > 0) console.log((await Promise.all(daemons.map(whatHappened))).join('\n'));
    await Promise.all(daemons.map((ralphd) => ralphd.stop()));
    expect(faults).toEqual([]);
  },
  dashboard: async ({ launch }, use) => use(await launch()),
});
