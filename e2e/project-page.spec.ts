import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { links } from '@ralphd/contracts';
import { createRepository, scratchFolder } from '@ralphd/testkit';
import { type Dashboard, test } from './harness/for-playwright.ts';
import { quickCheck, scriptAgent } from './harness/index.ts';
import { plannedFiles } from './harness/planner.ts';

async function openProject(dashboard: Dashboard, path: string, tab: string): Promise<void> {
  const { id } = await dashboard.ralphd.api.openProject({ path });
  await dashboard.visit(`/project?id=${id}&tab=${tab}`);
}

test('preflight goes from red to green by an approval and a fix, and the approval is revoked', async ({
  dashboard,
}) => {
  const { path } = createRepository({
    'ralphd.yaml': JSON.stringify({ agent: 'command', agentCommand: 'cat' }),
    '.gitignore': '.env.local\n',
    'package.json': JSON.stringify({ scripts: { 'env:pull': 'echo SHOP_NAME=Corner > .env.local' } }),
    'src/config.ts': `import { configSchema, server } from 'better-env/config-schema';
export const shop = configSchema('Shop', { name: server({ env: 'SHOP_NAME' }) });`,
  });
  await openProject(dashboard, path, 'preflight');
  const preflight = dashboard.panel('Preflight');
  await expect(preflight.getByRole('status')).toContainText('a loop from starting');

  await dashboard.press(/^Approve .*as the agent/);
  await expect(preflight).toContainText('echo SHOP_NAME=');
  await dashboard.press(/^Approve Run/);
  await dashboard.press('Fix');
  await dashboard.press(/^Approve (?!Run).*SHOP_NAME/);
  await expect(preflight.getByRole('status')).toHaveText('Ready to start');
  await expect(preflight).not.toContainText('Corner');

  await dashboard.openTab('Settings');
  await dashboard.press(/^Revoke .*as the agent/);
  await expect(dashboard.panel('Approvals')).not.toContainText('as the agent');
  await dashboard.openTab('Preflight');
  await expect(preflight.getByRole('status')).toContainText('a loop from starting');
});

test('settings are written from the project, refused when wrong, and shown with their source', async ({
  page,
  dashboard,
}) => {
  const { path } = createRepository();
  await openProject(dashboard, path, 'settings');
  const text = page.getByLabel('Text of ralphd.yaml');

  await dashboard.press('Write from the project');
  await dashboard.press('Write');
  await expect(text).toHaveValue(/^#/);
  await text.fill('atempts: 7\n');
  await dashboard.press('Save settings');
  await expect(dashboard.panel('ralphd.yaml').getByRole('alert')).toContainText('attempts');
  await text.fill('attempts: 7\n');
  await dashboard.press('Save settings');

  await expect(dashboard.panel('Settings in effect').getByRole('listitem').first()).toHaveText(
    /^attempts.*7ralphd.yaml$/,
  );
  expect(readFileSync(join(path, 'ralphd.yaml'), 'utf8')).toBe('attempts: 7\n');
});

test('a sprint takes a parked topic, and its self-improvement and report are reviewed', async ({ page, dashboard }) => {
  const agent = scriptAgent(`case $ROLE in
    engineer) touch mended.txt; echo 'Mend the errors';;
    *) grep -q '<improvements>' "$PROMPT" &&
      echo '<improvements>[{"title": "Read first", "reason": "It guessed.", "change": {"guidance": "Read the tests first."}}]</improvements>' ||
      echo '<decision>{"action": "continue", "reason": "All is well."}</decision>';;
  esac`);
  const project = createRepository();
  await openProject(dashboard, project.path, 'topics');
  await page.getByLabel('Topic', { exact: true }).fill('Clearer errors');
  await dashboard.press('Park topic');
  await dashboard.press('Pick');
  await expect(dashboard.panel('Topics')).toContainText('Picked');

  const flags = { ...agent.flags, checks: [quickCheck], sprint: { fromBacklog: true, roles: ['engineer'] } };
  await dashboard.ralphd.run({ path: project.path, strategy: 'sprint', flags });
  await expect(dashboard.panel('Topics')).toContainText('Used');
  await dashboard.openTab('Self-improvement');
  const card = page.getByRole('article', { name: 'Self-improvement: Read first' });
  await expect(card.getByRole('region', { name: /^Patch/ })).toContainText('Read the tests first.');
  await card.getByRole('button', { name: 'Approve' }).click();
  await expect(card).toBeHidden();
  expect(project.git('grep', '--untracked', '-h', 'Read the tests')).toContain('Read the tests first.');

  await dashboard.openTab('Report');
  await expect(dashboard.panel('What landed').getByRole('listitem')).toHaveText([/^Verified/]);
  const downloading = page.waitForEvent('download');
  await dashboard.press('Export');
  expect(readFileSync(await (await downloading).path(), 'utf8')).toContain('Mend the errors');
});

test('a plan goes back to the planner with the changes asked for', async ({ page, dashboard }) => {
  const drafts = [scratchFolder(plannedFiles(['TASK-1'])), scratchFolder(plannedFiles(['TASK-1', 'TASK-2']))];
  const agent = scriptAgent(
    `[ $TRY = 1 ] && cp -R ${drafts[0]}/.agent . || cp -R ${drafts[1]}/.agent .; echo Planned.`,
  );
  const { path } = createRepository();
  const { id } = await dashboard.ralphd.run({ path, strategy: 'tasks', requirements: 'A shop', flags: agent.flags });
  await dashboard.visit(links.plan(id));

  await dashboard.press('Ask for changes');
  await page.getByLabel('What should change?').fill('Add a second task');
  await dashboard.press('Send to the planner');
  await expect(page).toHaveURL(/\/loop/);
  await page.getByRole('link', { name: 'Review the plan' }).click();

  await expect(dashboard.panel('Planned tasks')).toContainText('Do TASK-2');
  expect(agent.calls()[1]?.prompt).toContain('Add a second task');
});

test('history pages back and is searched', async ({ page, dashboard }) => {
  const agent = scriptAgent('echo "Try number $RALPHD_ITERATION."');
  const flags = { ...agent.flags, maxIterations: 51, stallAfter: 100 };
  await dashboard.ralphd.run({ path: createRepository().path, outcome: 'Think it over', flags });
  await dashboard.visit('/history');
  await expect(dashboard.panel('Loops')).toContainText('Incomplete');
  await dashboard.openTab('Iterations');
  const rows = dashboard.panel('Iterations').getByRole('listitem');

  await expect(rows).toHaveCount(50);
  await dashboard.press('Show older');
  await expect(rows).toHaveCount(51);
  await page.getByLabel('Search history').fill('number 7.');
  await expect(rows).toHaveText([/#7 /]);
});
