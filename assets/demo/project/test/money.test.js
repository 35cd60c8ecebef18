import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatCents } from '../src/money.js';

test('formats cents as dollars', () => {
  assert.equal(formatCents(1250), '$12.50');
});
