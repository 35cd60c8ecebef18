import { AxeBuilder } from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { links } from '@ralphd/contracts';
import { scratchFolder } from '@ralphd/testkit';
import { type Dashboard, test } from './harness/for-playwright.ts';
import { firstLoadBytes, scriptAgent, taskProject } from './harness/index.ts';

const markup = '<img src=planted onerror=alert(1)><svg id=planted onload=alert(2)>';
const hostile = `${markup} [link](javascript:alert(3)) ![picture](/planted) ${'W'.repeat(90)}`;
const onePixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

/** A loop in which all that an agent or a task file can write is hostile. Gives each address with a text on its screen. */
async function screensOf({ ralphd }: Dashboard): Promise<[address: string, text: string][]> {
  const texts = scratchFolder({
    words: `${hostile}\n`,
    signals: `<enhancement_proposal>${JSON.stringify({ title: hostile, description: hostile })}</enhancement_proposal>
<judgment_needed>${JSON.stringify({ question: hostile, context: hostile, options: [hostile] })}</judgment_needed>\n`,
  });
  const agent = scriptAgent(`[ $TASK = B ] && cat ${texts}/signals && exit
    cat ${texts}/words | tee '${markup}.svg'
    mkdir -p .agent/screenshots && echo ${onePixel} | base64 -d > '.agent/screenshots/${markup}.png'; claim`);
  const { path } = taskProject([{ id: 'A', title: hostile, description: hostile }, 'B', { id: 'C', dependsOn: ['B'] }]);
  const { id, project } = await ralphd.run({ path, flags: { ...agent.flags, checks: [`cat ${texts}/words`] } });
  const [first] = await ralphd.api.listIterations({ loopId: id, number: 1 });
  const [loop, iteration] = [links.loop(id), links.iteration(first?.id ?? 0)];
  return [
    ['/', markup],
    [`/new?path=${path}`, markup],
    [loop, markup],
    [`${loop}&tab=tasks&task=A`, 'Acceptance criteria'],
    [`${loop}&tab=tasks&view=graph`, 'Do C'],
    [`${loop}&tab=timeline`, 'Lane 1'],
    [`${loop}&tab=screenshots`, `${markup}.png`],
    [`${loop}&tab=events`, markup],
    [iteration, `${markup}.svg`],
    [`${iteration}&tab=checks`, 'Passed'],
    [`${iteration}&tab=details`, 'Where it ran'],
    ['/history?tab=iterations&search=planted', markup],
    ['/projects', path],
    [`/project?id=${project.id}&tab=proposals`, markup],
    [`/project?id=${project.id}&tab=report`, 'Landed and failed'],
    [`/project?id=${project.id}&tab=settings`, 'Settings in effect'],
  ];
}

const looks = [
  { colorScheme: 'light', width: 1280 },
  { colorScheme: 'dark', width: 390 },
] as const;

for (const { colorScheme, width } of looks) {
  test(`${colorScheme}, ${width} px: each screen opens from its address, fits, keeps text as text and passes axe`, async ({
    page,
    dashboard,
  }) => {
    test.slow();
    await page.setViewportSize({ width, height: 844 });
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await dashboard.visit('/projects');
    for (const [address, text] of await screensOf(dashboard)) {
      await test.step(address, async () => {
        await page.goto(dashboard.ralphd.url + address);
        await expect(page.locator('body')).toContainText(text);
        await dashboard.loaded();
        expect.soft(await page.locator('#planted, [src*=planted], [href^="javascript:"]').count()).toBe(0);
        expect.soft(await page.evaluate('document.documentElement.scrollWidth'), address).toBeLessThanOrEqual(width);
        const { violations } = await new AxeBuilder({ page })
          .setLegacyMode()
          .options({ resultTypes: ['violations'] })
          .analyze();
        const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
        expect
          .soft(
            serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
            address,
          )
          .toEqual([]);
      });
    }
  });
}

test('the first load of each page is under 250 KB of gzipped script', async ({ dashboard }) => {
  const sizes = await firstLoadBytes(dashboard.ralphd);
  expect(Math.min(...sizes)).toBeGreaterThan(100_000);
  expect(Math.max(...sizes)).toBeLessThan(250_000);
});

test('a tab, a filter and a theme survive a reload, and a wrong address says so', async ({ page, dashboard }) => {
  await dashboard.watch(taskProject(['A', 'B']), scriptAgent('wait_for never'));
  await dashboard.openTab('Tasks');
  await page.getByLabel('Filter tasks').fill('Do B');
  await expect(page).toHaveURL(/search=/);
  await dashboard.press('Preferences');
  await page.getByRole('menuitemradio', { name: 'Dark' }).click();

  await page.reload();
  await expect(dashboard.panel('Task list').getByRole('listitem')).toHaveText([/Do B/]);
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
  await dashboard.visit(links.loop('gone'));
  await expect(page.getByRole('main').getByRole('alert')).toContainText('gone');
  await dashboard.visit('/nowhere');
  await expect(page.getByText('There is nothing at this address')).toBeVisible();
});
