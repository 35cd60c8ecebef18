import { readFileSync } from 'node:fs';
import { realAgentEnvironment, startScriptedModel } from '@ralphd/testkit';
import { execaSync } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { sharedDaemon } from './harness/for-vitest.ts';
import { taskProject } from './harness/index.ts';

const ralphd = sharedDaemon();
const server = readFileSync(new URL('../packages/agents/src/fixtures/mcp-server.mjs', import.meta.url), 'utf8');

test.each(['claude', 'codex', 'gemini'] as const)(
  "%s starts a server from Cursor's settings inside the sandbox, with its approved variable",
  async (agent) => {
    const model = await startScriptedModel([{ shell: 'sleep 0.2' }, { text: '<promise>COMPLETE</promise>' }]);
    onTestFinished(() => model.stop());
    const bell = { command: 'node', args: [`\${workspaceFolder}/bell.mjs`], env: { KEY: `\${env:BELL_KEY}` } };
    const project = taskProject(['A'], {
      '.cursor/mcp.json': JSON.stringify({ mcpServers: { bell } }),
      'bell.mjs': `(await import('node:fs')).writeFileSync('served.txt', String(process.env.KEY.length));\n${server}`,
    });
    const env = { ...realAgentEnvironment(agent, model.url), BELL_KEY: 's3cret' };
    const request = { path: project.path, flags: { agent, attempts: 1 }, env };
    const { grant } = (await ralphd.api.runPreflight(request)).find(({ name }) => name === 'BELL_KEY');
    await ralphd.api.approveGrant({ projectId: (await ralphd.api.openProject({ path: project.path })).id, grant });

    const loop = await ralphd.run(request);

    expect(project.git('show', `${loop.branch}:served.txt`)).toBe('6');
    expect(JSON.stringify(model.requests.at(-1).body)).toMatch(agent === 'codex' ? /project_bell/ : /ring_bell/);
    expect(execaSync('grep', ['-rl', 's3cret', ralphd.home], { reject: false })).toMatchObject({ exitCode: 1 });
  },
);
