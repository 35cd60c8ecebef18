import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { scratchFolder } from '@ralphd/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { sharedDaemon } from './harness/for-vitest.ts';
import { Ralphd, scriptAgent, taskProject, until } from './harness/index.ts';

const recorder = '#!/bin/sh\nprintf "%s\\n" "$*" >> "$(dirname "$0")/shown"\n';
const tools = scratchFolder({ 'notify-send': recorder, osascript: recorder });
const ralphd = sharedDaemon({ PATH: `${tools}:${new Ralphd().env.PATH}` });
const shown = (): string => (existsSync(join(tools, 'shown')) ? readFileSync(join(tools, 'shown'), 'utf8') : '');

async function webhookThat(answer: RequestListener): Promise<string> {
  const server = createServer(answer).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `127.0.0.1:${(server.address() as AddressInfo).port}/hook`;
}

test('a judgment, a hold and the end are each told once, with a link, and agent text stays text', async () => {
  const posts: Record<string, unknown>[] = [];
  const webhook = await webhookThat(async (request, response) => {
    posts.push({ ...((await json(request)) as object), login: request.headers.authorization });
    response.end();
  });
  const agent = scriptAgent(`case $TRY in
    1) echo '<promise>DECIDE:Tell <!channel> @everyone $(id) [a](b)?</promise>' ;;
    2) echo 'Credit balance is too low' >&2; exit 1 ;;
    *) touch A.txt; claim ;;
  esac`);
  const flags = { ...agent.flags, notify: { webhook: `http://me:made-up@${webhook}` } };
  const { id: loopId } = await ralphd.begin({ path: taskProject(['A']).path, flags });

  const { id: judgmentId } = await ralphd.judgment(loopId);
  await until('the first post', () => posts[0]);
  await ralphd.api.answerJudgment({ judgmentId, answer: 'No' });
  await until('the second post', () => posts[1]);
  await ralphd.api.resumeLoop({ loopId });
  await until('the last notifications', () => posts[2] && shown().includes('The loop is complete'));

  const loopLink = `${ralphd.url}/loop?id=${loopId}`;
  expect(posts).toMatchObject([
    { url: `${ralphd.url}/?judgment=${judgmentId}`, login: `Basic ${btoa('me:made-up')}` },
    { url: loopLink, message: expect.stringContaining('Credit balance is too low') },
    { url: loopLink, message: expect.stringContaining('The loop is complete') },
  ]);
  expect(posts[0].text).toContain('Tell &lt;!channel&gt;');
  expect(posts[0].content).toContain('@\u200beveryone $(id) \\[a\\](b)');
  expect(shown()).toContain('$(id)');
  expect(shown()).toContain(`/?judgment=${judgmentId}`);
  expect(JSON.stringify(posts) + shown()).not.toContain(ralphd.token);
});

test('a loop goes on to its end while a webhook has yet to answer', async () => {
  let open = 0;
  const webhook = await webhookThat(({ socket }) => {
    open += 1;
    socket.on('close', () => {
      open -= 1;
    });
  });
  const agent = scriptAgent(`[ $TRY = 1 ] && echo '<promise>DECIDE:Which?</promise>' && exit; touch A.txt; claim`);
  const { id } = await ralphd.begin({
    path: taskProject(['A']).path,
    flags: { ...agent.flags, notify: { webhook: `http://${webhook}` } },
  });

  await ralphd.api.answerJudgment({ judgmentId: (await ralphd.judgment(id)).id, answer: 'This' });

  expect(await ralphd.ended(id)).toMatchObject({ state: 'complete' });
  await until('a post that is still waiting', () => open > 0);
});
