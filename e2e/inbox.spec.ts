import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { scratchFolder } from '@ralphd/testkit';
import { test } from './harness/for-playwright.ts';
import { scriptAgent, taskProject } from './harness/index.ts';
import { standInClaude } from './harness/stand-in-claude.ts';

const asking = `[ $TRY = 2 ] && touch $TASK.txt && claim && exit
  wait_for ask
  echo '<enhancement_proposal>{"title": "Add a cache"}</enhancement_proposal>'
  echo '<judgment_needed>{"question": "Colour of '$TASK'?", "options": ["Red", "Blue"]}</judgment_needed>'`;

test('the inbox fills live, notifies, counts in the title and is emptied with keys', async ({ page, dashboard }) => {
  // A headless browser shows no notification, so the page's calls are collected.
  const notified: string[] = [];
  await page.exposeFunction('notified', (body: string) => notified.push(body));
  await page.addInitScript(`window.Notification = class {
    static requestPermission = async () => 'granted';
    constructor(_, { body }) { notified(body); }
  }`);
  const agent = scriptAgent(asking);
  const { ralphd } = dashboard;
  const { id } = await ralphd.begin({ path: taskProject(['A', 'B']).path, flags: agent.flags });
  await dashboard.visit('/');
  await dashboard.press('Preferences');
  await page.getByRole('menuitemcheckbox', { name: 'Show a notification' }).click();
  await expect(dashboard.panel('Running loops')).toContainText('Do A');

  agent.open('ask');
  await expect(page).toHaveTitle(/^\(3\) Home/);
  await expect.poll(() => notified.filter((body) => body.includes('Colour of')).length).toBe(2);
  const items = page.getByRole('article');
  await expect(items).toHaveText([/Colour of A/, /Colour of B/, /Add a cache/]);
  const chosen = dashboard.panel('Inbox').locator('[aria-current=true]');
  await page.keyboard.press('j');
  await expect(chosen).toContainText('Colour of B');
  await page.keyboard.press('2');
  await expect(chosen).toContainText('Add a cache');
  await page.keyboard.press('a');
  await expect(items).toHaveCount(1);
  await page.keyboard.press('r');
  await page.keyboard.type('A jade 1');
  await page.keyboard.press('Control+Enter');

  await expect(dashboard.panel('Finished since your last visit')).toContainText('Complete');
  await expect(page).toHaveTitle(/^Home/);
  const answers = (await ralphd.api.listJudgments({ loopId: id, all: true })).map(({ answer }) => answer);
  expect(answers.toSorted()).toEqual(['A jade 1', 'Blue']);
  expect(await ralphd.api.listProposals({})).toMatchObject([{ status: 'approved' }]);
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test('a hold is released, a refused host is allowed and a judgment is answered', async ({ page, dashboard }) => {
    const { ralphd } = dashboard;
    const server = createServer((_, response) => response.end('reached')).listen(0, '127.0.0.1');
    await once(server.unref(), 'listening');
    const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
    const limited = standInClaude('[ $TRY = 1 ] && hit_limit 3600; touch A.txt; claim');
    const boxed = scratchFolder({
      'agent.sh': `#!/bin/sh
curl -sf --noproxy '' http://${host} > answer.txt && echo '<promise>COMPLETE</promise>' || echo '<promise>BLOCKED:no network</promise>'`,
    });
    const project = taskProject(['A']);
    await ralphd.begin({ path: taskProject(['A']).path, flags: limited.flags });
    const { branch } = await ralphd.begin({ path: project.path, flags: { agentCommand: join(boxed, 'agent.sh') } });
    await dashboard.visit('/');

    await page.getByRole('article', { name: /^Hold/ }).getByRole('button', { name: 'Try again now' }).tap();
    const refused = page.getByRole('article', { name: `Refused host: ${host}` });
    await refused.getByRole('button', { name: 'Allow' }).tap();
    await expect(refused).toBeHidden();
    await page.getByLabel('Your answer').fill('Try again.');
    await page.getByRole('button', { name: 'Answer' }).tap();

    await expect(dashboard.panel('Finished since your last visit').getByRole('listitem')).toHaveText([
      /^Complete/,
      /^Complete/,
    ]);
    expect(project.git('show', `${branch}:answer.txt`)).toBe('reached');
  });
});
