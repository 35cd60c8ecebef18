import { expect, test } from 'vitest';
import { sharedDaemon } from './harness/for-vitest.ts';
import { taskProject } from './harness/index.ts';

const ralphd = sharedDaemon();

const server = `require('node:http').createServer(({ url }, response) => {
  response.statusCode = url === '/cart' && require('node:fs').existsSync('broken') ? 503 : 200;
  response.end('Hello from the app');
}).listen(process.env.PORT);`;

const agent = `if grep -q '503 from /cart'; then rm broken; else touch broken; fi
for try in $(seq 200); do node -e 'fetch("http://localhost:" + process.env.PORT).then((r) => r.text()).then(console.log)' > seen.txt 2> /dev/null && break; done
mkdir -p .agent/screenshots && echo picture > .agent/screenshots/cart.png
echo '<promise>COMPLETE</promise>'`;

test("in the sandbox an agent has the app on its port, a 5xx fails the task's page, and screenshots are kept", async () => {
  const project = taskProject([{ id: 'A', pages: ['/cart'] }], { 'server.js': server, 'agent.sh': agent });
  const flags = { agent: 'command', agentCommand: 'sh agent.sh', dev: 'node server.js', pages: [] };

  const { id } = await ralphd.begin({ path: project.path, flags });
  const loop = await ralphd.loopWhen(id, 'to end', ({ endedAt }) => endedAt !== null, 170_000);

  expect(loop).toMatchObject({ state: 'complete', sandbox: 'native', iterations: 2 });
  expect(project.git('show', `${loop.branch}:seen.txt`)).toBe('Hello from the app');
  expect(project.git('ls-tree', '--name-only', loop.branch)).not.toMatch(/broken|\.agent/);
  const shots = await ralphd.api.listScreenshots({ loopId: loop.id });
  expect(shots).toMatchObject([
    { taskId: 'A', source: 'agent', label: 'cart.png' },
    { taskId: 'A', source: 'ralphd', label: '/cart' },
    { taskId: 'A', source: 'agent', label: 'cart.png' },
    { taskId: 'A', source: 'ralphd', label: '/cart' },
  ]);
}, 180_000);
