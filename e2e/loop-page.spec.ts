import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { scratchFolder } from '@ralphd/testkit';
import { test } from './harness/for-playwright.ts';
import { isAlive, landedOn, scriptAgent, taskProject } from './harness/index.ts';

test('a loop is steered, paused, limited, rewound, stopped now and removed', async ({ page, dashboard }) => {
  const agent = scriptAgent('touch $TASK.txt; mark at-$TASK-$TRY; wait_for go-$TASK-$TRY; claim');
  const project = taskProject(['A', 'B']);
  const { id: loopId, branch } = await dashboard.watch(project, agent);
  await agent.reached('at-A-1');

  await dashboard.press('Pause');
  await expect(dashboard.state).toHaveText('Paused');
  agent.open('go-A-1');
  await expect(dashboard.panel('Latest iterations')).toContainText('Landed');
  await dashboard.press('Steer');
  await page.keyboard.type('Prefer short names');
  await dashboard.press('Send note');
  await expect(dashboard.panel('Notes')).toContainText('Not delivered yet');

  await dashboard.choose('More actions', 'Change agent or limits');
  await page.getByLabel('Max time').fill('soon');
  await dashboard.press('Save');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('length of time');
  await page.getByLabel('Max time').fill('');
  await page.getByLabel('Max iterations').fill('17');
  await dashboard.press('Save');
  await expect(page.getByText('of 17 at most')).toBeVisible();

  await dashboard.press('Rewind');
  await page.getByLabel('Go back to').selectOption('The start');
  await dashboard.press('Rewind');
  await expect(page.getByText('Nothing landed')).toBeVisible();
  expect(landedOn(project, branch)).toEqual([]);

  await dashboard.press('Resume');
  const pid = await agent.reached('at-A-2');
  expect(agent.calls().at(-1)?.prompt).toContain('Prefer short names');
  await expect(dashboard.panel('Notes')).toContainText('Delivered to iteration 2');
  await dashboard.press('Stop');
  await expect(dashboard.state).toHaveText('Stopping');
  await dashboard.press('Stop now');
  await page.getByRole('alertdialog').getByRole('button', { name: 'Stop now' }).click();
  await expect(dashboard.state).toHaveText('Stopped');
  expect(isAlive(pid)).toBe(false);

  await dashboard.choose('More actions', 'Remove loop');
  await dashboard.press('Remove');
  await dashboard.press('Remove and lose that work');
  await expect(page.getByRole('heading', { name: 'Welcome to ralphd' })).toBeVisible();
  await expect(dashboard.ralphd.api.getLoop({ loopId })).rejects.toMatchObject({ kind: 'not-found' });
});

test('tasks are filtered, drawn, edited, added, skipped and retried, and go into a pull request', async ({
  page,
  launch,
}) => {
  const bin = scratchFolder({ gh: '#!/bin/sh\necho "$@" >> "$0.calls"; echo https://example.invalid/shop/pull/7\n' });
  const dashboard = await launch({ PATH: `${bin}:/usr/local/bin:/usr/bin:/bin` });
  const agent = scriptAgent(
    'rm -f broken; touch $TASK.txt; grep -q "Task .*: Mended" "$PROMPT" || touch broken; claim',
  );
  const project = taskProject(['A', { id: 'B', dependsOn: ['A'] }]);
  const remote = scratchFolder();
  project.git('init', '--bare', remote);
  project.git('remote', 'add', 'origin', remote);
  const { branch } = await dashboard.watch(project, agent, { attempts: 1, maxIterations: 10 });
  await expect(dashboard.state).toHaveText('Incomplete');

  await dashboard.openTab('Tasks');
  const rows = dashboard.panel('Task list').getByRole('listitem');
  await expect(rows).toHaveText([/^Failed/, /^Blocked.*Waits for A/]);
  await page.getByLabel('Status').selectOption('blocked');
  await expect(rows).toHaveText([/Do B/]);
  await page.getByLabel('Status').selectOption('');
  await dashboard.press('Graph');
  await page.getByRole('figure', { name: 'Dependency graph' }).getByRole('button', { name: 'Do B' }).click();
  await dashboard.press('Skip');
  await dashboard.press('Skip task');
  await expect(page.getByRole('dialog')).toContainText('Skipped');
  await dashboard.press('Close');
  await dashboard.press('List');

  await dashboard.press('Add task');
  await page.getByLabel('Title').fill('Mended too');
  await dashboard.press('Save task');
  await expect(page.getByRole('dialog')).toBeHidden();
  await rows.first().click();
  await dashboard.press('Edit');
  await page.getByLabel('Title').fill('Mended');
  await dashboard.press('Save task');

  await dashboard.press('Retry');
  await dashboard.press('Close');
  await expect(rows).toHaveText([/^Done/, /^Skipped/, /^Done.*Mended too/]);

  await dashboard.press('Open PR');
  await dashboard.press('Push and open');
  await expect(page.getByRole('link', { name: 'View the pull request' })).toHaveAttribute('href', /pull\/7$/);
  expect(readFileSync(join(bin, 'gh.calls'), 'utf8')).toContain(`pr create --head=${branch}`);
  expect(project.git('ls-remote', 'origin', branch)).toContain(project.git('rev-parse', branch));
});

test('an iteration shows its prompt, check and diff, and a comment on a line steers the next', async ({
  page,
  dashboard,
}) => {
  const agent = scriptAgent(`[ $TRY = 2 ] && rm broken && claim && exit
    printf '\\033[31mred words\\033[0m\\n'; echo 'const price = 5;' > price.js; touch broken; mark said; wait_for go; claim`);
  await dashboard.watch(taskProject(['A']), agent);
  await agent.reached('said');
  await dashboard.press('Pause');
  await expect(dashboard.state).toHaveText('Paused');
  await page.getByRole('link', { name: 'Open iteration 1' }).click();
  await expect(page.locator('.ansi-red-fg')).toHaveText('red words');
  agent.open('go');

  await dashboard.press('Comment on line 1 of price.js');
  await page.keyboard.type('Use cents');
  await dashboard.press('Send note');
  const downloading = page.waitForEvent('download');
  await dashboard.choose('Download the transcript', 'Exact bytes');
  expect(readFileSync(await (await downloading).path(), 'utf8')).toContain('\u001b[31mred words');
  await dashboard.openTab('Checks');
  await expect(page.getByRole('region', { name: /^Excerpt/ })).toContainText('found broken');
  await dashboard.openTab('Prompt');
  expect(await dashboard.panel('The exact prompt').locator('pre').textContent()).toBe(agent.calls()[0]?.prompt);

  await page.getByRole('navigation', { name: 'Breadcrumb' }).getByRole('link').click();
  await dashboard.press('Resume');
  await expect(dashboard.state).toHaveText('Complete');
  expect(agent.calls()[1]?.prompt).toMatch(/line 1 of price\.js.*\n.*const price = 5;\s+Use cents/);
});

test('after the daemon is killed, the page reconnects with no gap and no repeat', async ({ page, dashboard }) => {
  const agent = scriptAgent(`[ $TRY = 2 ] && touch A.txt && claim && exit
    echo line-1; echo line-2; wait_for down; echo line-3; mark said; wait_for never`);
  const { ralphd } = dashboard;
  const { id: loopId } = await dashboard.watch(taskProject(['A']), agent);
  await page.getByRole('link', { name: 'Open iteration 1' }).click();
  await expect(page).toHaveURL(/iteration/);
  const entries = dashboard.panel('Transcript entries');
  await expect(entries).toContainText('line-2');

  await ralphd.kill();
  await expect(page.getByText('Connection lost')).toBeVisible();
  agent.open('down');
  await agent.reached('said');
  await ralphd.start();

  await expect(page.getByText('Connection lost')).toBeHidden();
  await expect(entries).toHaveText(/^line-1\s+line-2\s+line-3\s*$/);
  await expect(page.getByText('Interrupted', { exact: true })).toBeVisible();
  await page.getByRole('navigation', { name: 'Breadcrumb' }).getByRole('link').click();
  await dashboard.openTab('Events');
  await expect(dashboard.state).toHaveText('Complete');
  const told = (await ralphd.api.listEvents({ loopId })).filter(({ level }) => level !== 'quiet');
  await expect(dashboard.panel('Events').getByRole('paragraph')).toHaveText(
    told.map(({ text }) => text.replaceAll('`', '')).reverse(),
  );
});

test('a long transcript opens at its end, keeps few rows, and is searched', async ({ page, dashboard }) => {
  await dashboard.watch(taskProject(['A']), scriptAgent('seq -f "entry %06g" 100000; touch A.txt; claim'));
  await expect(dashboard.state).toHaveText('Complete');
  const entries = dashboard.panel('Transcript entries');
  await expect(entries).toContainText('entry 100000');
  expect((await entries.innerText()).split('\n').length).toBeLessThan(5000);

  await page.getByLabel('Search the transcript').fill('entry 000777');
  await dashboard.panel('Matches').getByRole('button').click();
  await expect(entries.getByText('entry 000777')).toBeInViewport();
  await dashboard.press('Jump to the end');
  await expect(entries).toContainText('entry 100000');
});
