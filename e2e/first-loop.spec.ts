import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import { realAgentEnvironment, startScriptedModel } from '@ralphd/testkit';
import { test } from './harness/for-playwright.ts';
import { taskProject } from './harness/index.ts';

const question = { question: 'Which greeting?', options: ['Hello', 'Howdy'], recommendation: 'Hello' };

test('the real claude, started from the form, asks in the browser, finishes and is merged', async ({
  page,
  launch,
}) => {
  const model = await startScriptedModel(({ lastPrompt, turn }) => {
    const answer = /^Answer: (\w+)/m.exec(lastPrompt)?.[1];
    if (!answer) return { text: `<judgment_needed>${JSON.stringify(question)}</judgment_needed>` };
    return turn === 0
      ? { shell: `echo ${answer} | tee greeting.txt`, todos: [{ text: 'Write the greeting', status: 'in_progress' }] }
      : { text: 'Wrote the **greeting**:\n\n```sh\necho it\n```\n\n<promise>COMPLETE</promise>' };
  });
  try {
    const dashboard = await launch(realAgentEnvironment('claude', model.url));
    const project = taskProject([{ id: 'A', title: 'Greet the visitor' }], {
      'package.json': JSON.stringify({ scripts: { test: 'test ! -e broken' } }),
    });
    await dashboard.visit('/');
    await page.getByRole('link', { name: 'Add a project' }).click();
    await page.getByLabel('Project folder').fill(dirname(project.path));
    await dashboard.press('Browse');
    await dashboard.press('project git');
    await expect(page.getByRole('dialog')).toContainText(project.path);
    await dashboard.press('Choose this folder');
    await page.getByLabel('Agent', { exact: true }).selectOption('claude');
    await expect(dashboard.panel('What ralphd found')).toContainText('Greet the visitor');
    await expect(dashboard.panel('Preflight')).toContainText('Ready to start');
    await expect(page.getByText(`cd ${project.path} && ralphd run --tasks --agent claude`)).toBeVisible();
    await dashboard.press('Start loop');

    const card = page.getByRole('article', { name: 'Question: Which greeting?' });
    await expect(card).toBeVisible({ timeout: 60_000 });
    await expect(page).toHaveTitle(/^\(1\) /);
    await card.getByRole('button', { name: 'Howdy' }).click();
    await expect(dashboard.state).toHaveText('Complete', { timeout: 60_000 });

    await expect(dashboard.panel('Details')).toContainText('native');
    await expect(dashboard.panel('Checks')).toContainText('Passed');
    await expect(dashboard.panel('Transcript').getByRole('strong')).toHaveText('greeting');
    await expect(page.locator('.hljs-built_in')).toHaveText('echo');
    await dashboard.press(/^Bash echo Howdy/);
    await expect(dashboard.panel('Tool output')).toHaveText('Howdy');
    await dashboard.press(/^Todo list/);
    await expect(dashboard.panel('Transcript')).toContainText('Write the greeting');
    await dashboard.press('Merge');
    await expect(page.getByText('1 landing, merged')).toBeVisible();
    expect(readFileSync(join(project.path, 'greeting.txt'), 'utf8')).toBe('Howdy\n');
  } finally {
    await model.stop();
  }
});

test('a browser with no token, or a wrong one, is told how to sign in; the demo follows the link', async ({
  page,
  dashboard,
}) => {
  const { url, signInLink } = dashboard.ralphd;
  for (const address of ['/', '/history#token=wrong']) {
    await page.goto(url + address);
    await expect(page.getByRole('heading', { name: 'Sign in to ralphd' })).toBeVisible();
    await expect(page.getByText('ralphd open', { exact: true })).toBeVisible();
  }
  await page.goto(signInLink);
  await expect(page).toHaveURL(`${url}/`);
  await page.reload();
  await dashboard.press('Run the demo');
  await expect(page.getByRole('article', { name: /^Question/ })).toBeVisible({ timeout: 90_000 });
  await page.keyboard.press('1');
  await expect(dashboard.state).toHaveText('Complete', { timeout: 60_000 });
  await page.getByRole('link', { name: 'Home' }).click();
  await expect(dashboard.panel('Finished since your last visit')).toContainText('Demo');
});
