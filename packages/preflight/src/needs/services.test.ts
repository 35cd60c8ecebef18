import { join } from 'node:path';
import { scratchFolder } from '@ralphd/testkit';
import { expect, test } from 'vitest';
import { services, storedLogin } from './services.ts';

test.each(['neon', 'neonctl'])("Neon's login is found in ~/.config/%s", (folder) => {
  const file = `.config/${folder}/credentials.json`;
  const HOME = scratchFolder({ [file]: '{"access_token":"made-up"}' });
  expect(storedLogin(services.find(({ id }) => id === 'neon').cli, { HOME })).toEqual([join(HOME, file)]);
});
