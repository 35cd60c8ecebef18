import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { createRepository, realAgentEnvironment, startScriptedModel } from '@ralphd/testkit';
import { Ralphd } from './harness/index.ts';
import { plannedFiles } from './harness/planner.ts';

const wishes = 'I want a page for our lunch club. It should show the menu, and split the bill between four people.';

const plan = plannedFiles([
  { id: 'TASK-1', title: 'Serve the menu' },
  { id: 'TASK-2', title: 'Split the bill', dependencies: ['TASK-1'], pages: ['/bill'] },
  { id: 'TASK-3', title: 'Add a newsletter' },
]);

const html = (body: string): string =>
  `<!doctype html><meta charset="utf-8"><body style="font: 28px sans-serif; margin: 3em; background: #fdf6e3">${body}`;

const menuFiles = {
  'package.json': JSON.stringify({ type: 'module', scripts: { dev: 'node server.js', test: 'node --test' } }),
  'server.js': `import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
const files = { '/': 'menu.html', '/bill': 'bill.html', '/share.js': 'share.js' };
createServer(async ({ url }, response) => {
  const text = await readFile(files[url] ?? 'none').catch(() => null);
  response.writeHead(text ? 200 : 404, { 'content-type': url.endsWith('.js') ? 'text/javascript' : 'text/html' }).end(text);
}).listen(process.env.PORT);
`,
  'menu.html': html('<h1>Lunch club</h1><ul><li>Soup, 6<li>Dumplings, 18</ul>'),
};

const billPage = (elementId: string): string =>
  html(`<h1>The bill</h1><p>Each pays <b id="each">?</b></p><script type="module">
import { share } from '/share.js';
document.getElementById('${elementId}').textContent = share(24, 4);
</script>`);

const billFiles = {
  'share.js': 'export const share = (total, people) => total / people;\n',
  'share.test.js': `import assert from 'node:assert';
import test from 'node:test';
import { share } from './share.js';
test('splits evenly', () => assert.equal(share(24, 4), 6));
`,
  'bill.html': billPage('misspelt'),
};

/** The model mends the page only once ralphd has told it of the error. */
function filesFor(prompt: string): Record<string, string> {
  if (prompt.includes('# The requirements')) return plan;
  if (prompt.includes('# Task TASK-1')) return menuFiles;
  return prompt.includes('Cannot set properties of null') ? { 'bill.html': billPage('each') } : billFiles;
}

function writing(files: Record<string, string>): string {
  return Object.entries(files)
    .map(([path, text]) => `mkdir -p "$(dirname ${path})" && cat > ${path} <<'END'\n${text}\nEND`)
    .join('\n');
}

test('a paragraph becomes a plan, then a web app whose page error is caught and mended', async ({ page }, info) => {
  test.slow();
  const model = await startScriptedModel(({ prompt, turn }) =>
    turn === 0 ? { shell: writing(filesFor(prompt)) } : { text: 'That is written.\n\n<promise>COMPLETE</promise>' },
  );
  const ralphd = await new Ralphd(realAgentEnvironment('claude', model.url)).start();
  try {
    const project = createRepository();
    const planned = await ralphd.cli(project.path, ['plan', wishes, '--agent', 'claude', '--detach']);
    expect(planned.exitCode, planned.all).toBe(0);
    const loopId = planned.stdout.trim();

    await page.goto(ralphd.signInLink);
    await page.getByRole('link', { name: 'Review the plan' }).click();
    await page.getByRole('button', { name: 'Edit TASK-2' }).click();
    await page.getByRole('textbox', { name: 'Acceptance criteria' }).fill('Each share is shown in bold');
    await page.getByRole('button', { name: 'Save task' }).click();
    await page.getByRole('button', { name: 'More for TASK-3' }).click();
    await page.getByRole('menuitem', { name: 'Drop' }).click();
    await page.getByRole('button', { name: 'Drop task' }).click();
    await expect(page.getByRole('button', { name: 'Edit TASK-3' })).toBeHidden();
    await page.getByRole('button', { name: 'Approve and start' }).click();

    const loop = await ralphd.loopWhen(loopId, 'to end', ({ endedAt }) => endedAt !== null, info.timeout);
    expect((await ralphd.api.getInbox({})).refusedHosts).toEqual([]);
    expect(loop).toMatchObject({ state: 'complete', sandbox: 'native', tasks: { done: 2 } });
    expect(model.requests.at(-1)?.prompt).toContain('Each share is shown in bold');
    const iterations = await ralphd.api.listIterations({ loopId, taskId: 'TASK-2' });
    expect(iterations.map(({ result }) => result)).toEqual(['landed', 'red']);
    const { checks } = await ralphd.api.getIteration({ iterationId: iterations[1].id });
    expect(checks.map(({ name, status }) => `${name} ${status}`)).toEqual(['test passed', 'pages failed']);

    await page.getByRole('tab', { name: 'Screenshots' }).click();
    for (const name of [/\/$/, /\/bill$/])
      await expect(page.getByRole('img', { name }).last()).toHaveJSProperty('naturalWidth', 1280);
    await page.screenshot({ path: info.outputPath('dashboard.png'), fullPage: true });

    await ralphd.api.mergeLoop({ loopId });
    expect(readFileSync(join(project.path, 'bill.html'), 'utf8')).toContain("getElementById('each')");
  } finally {
    await ralphd.stop();
    await model.stop();
  }
});
