import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@ralphd/testkit';
import { expect, test } from 'vitest';
import { readText } from './files.ts';

test('a file past the limit is refused by name', () => {
  const folder = scratchFolder({ '.env': '' });
  truncateSync(join(folder, '.env'), (64 << 20) + 1);
  expect(() => readText(folder, '.env')).toThrow('.env is larger than the limit of 64 MB');
});
