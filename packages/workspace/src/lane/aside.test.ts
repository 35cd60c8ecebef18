import { readdirSync } from 'node:fs';
import { createRepository, scratchFolder } from '@ralphd/testkit';
import { expect, it } from 'vitest';
import { openProjectLane } from '../test-project.ts';

const ignoring = () => openProjectLane(createRepository({ '.gitignore': 'dist\n*.local\n', 'src/a': '' }));

it('lists ignored files and folders, bar those that were placed', async () => {
  const { lane, agent } = await ignoring();
  await lane.placeFile('config/keys.local', Buffer.from('key'));
  agent('mkdir -p web/dist; touch web/dist/a src/日本.local src/b');
  expect(await lane.ignored()).toEqual(['src/日本.local', 'web/dist/']);
});

it('puts back what was set aside, never over a newer file nor through a symlink', async () => {
  const [{ lane, agent }, outside] = [await ignoring(), scratchFolder()];
  agent('echo old | tee a.local b.local src/c.local');
  const putBack = await lane.setAside(await lane.ignored());
  expect(await lane.ignored()).toEqual([]);
  agent(`echo new > b.local; rm -r src; ln -s ${outside} src`);
  await putBack();
  expect([agent('cat a.local b.local'), readdirSync(outside)]).toEqual(['old\nnew', []]);
});
