import { expect, test } from '@playwright/test';
import { createRepository, realAgentEnvironment, startScriptedModel } from '@ralphd/testkit';
import { landedOn, quickCheck, Ralphd } from './harness/index.ts';

const titles = ['Cache the index', 'Trim the logs', 'Rewrite everything'];

test("two of a sprint's proposals are approved in the browser, and land in a blitz", async ({ page }) => {
  const model = await startScriptedModel(({ prompt, turn }) => {
    const task = /# Task (\S+):/.exec(prompt)?.[1];
    if (task) return turn === 0 ? { shell: `echo done > ${task}.txt` } : { text: '<promise>COMPLETE</promise>' };
    const proposals = titles.map((title) => `<enhancement_proposal>${title}</enhancement_proposal>`);
    return { text: ['Three things would help.', ...proposals].join('\n') };
  });
  const ralphd = new Ralphd(realAgentEnvironment('claude', model.url));
  const project = createRepository();
  const sprint = async (flags: string) => {
    const args = ['sprint', '--agent', 'claude', '--check', quickCheck, '--json', ...flags.split(' ')];
    const { exitCode, stdout, all } = await ralphd.cli(project.path, args);
    expect(exitCode, all).toBe(0);
    return JSON.parse(stdout);
  };
  const card = (title: string) => page.getByRole('article', { name: `Proposal: ${title}` });

  try {
    await ralphd.start();
    const first = await sprint('--roles product --no-director');
    await page.goto(ralphd.signInLink);
    await card('Cache the index').getByRole('button', { name: 'Approve' }).click();
    await expect(card('Cache the index')).toBeHidden();
    await card('Rewrite everything').getByRole('button', { name: 'Reject' }).click();
    await expect(card('Rewrite everything')).toBeHidden();
    await page.keyboard.press('a');
    await expect(card('Trim the logs')).toBeHidden();

    const blitz = await sprint('--sprints 0 --blitz 3');

    expect(landedOn(project, blitz.branch)).toEqual(['proposal-1: Cache the index', 'proposal-2: Trim the logs']);
    await page.goto(`${ralphd.url}/project?id=${first.project.id}&tab=proposals&status=applied`);
    await expect(page.getByRole('article')).toHaveCount(2);
    await page.goto(`${ralphd.url}/project?id=${first.project.id}&tab=report`);
    await expect(page.getByRole('link', { name: 'proposal-2: Trim the logs' })).toBeVisible();
    await page.goto(`${ralphd.url}/loop?id=${first.id}&tab=timeline`);
    await expect(page.getByRole('listitem').filter({ hasText: 'Three things would help.' }).first()).toContainText(
      'Product',
    );
  } finally {
    await ralphd.stop();
    await model.stop();
  }
});
