import { join } from 'node:path';
import { scratchFolder } from '@ralphd/testkit';
import { expect, test } from 'vitest';
import { findBrowser } from './find-browser.ts';

const program = '#!/bin/sh\n';

test('prefers a browser on PATH, and takes a configured one or none', () => {
  const HOME = scratchFolder({ 'bin/microsoft-edge': program, 'own/browser': program, 'own/notes': '' });
  const env = { HOME, PATH: join(HOME, 'bin') };
  expect(findBrowser(env)).toBe(join(HOME, 'bin/microsoft-edge'));
  expect(findBrowser(env, '~/own/browser')).toBe(join(HOME, 'own/browser'));
  expect(findBrowser(env, '~/own/notes')).toBeNull();
});

test.skipIf(findBrowser({ HOME: '/nonexistent' }))("takes the newest Chromium in Playwright's cache", () => {
  const newest = '.cache/ms-playwright/chromium-1200/chrome-linux64/chrome';
  const HOME = scratchFolder({ [newest]: program, '.cache/ms-playwright/chromium-999/chrome-linux/chrome': program });
  expect(findBrowser({ HOME })).toBe(join(HOME, newest));
});
