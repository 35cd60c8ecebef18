import type { StateEvent } from '@ralphd/contracts';
import { expect, test } from 'vitest';
import { touches } from './staleness.ts';

const landing: StateEvent = { seq: 1, at: 0, loopId: 'a', iterationId: 7, topic: 'landing', level: 'good', text: '' };

test('an event touches its own loop and iteration, and the lists, but no other', () => {
  expect(touches(landing, ['listTasks', { loopId: 'a' }])).toBe(true);
  expect(touches(landing, ['listLoops', { live: true }])).toBe(true);
  expect(touches(landing, ['listTasks', { loopId: 'b' }])).toBe(false);
  expect(touches(landing, ['getIteration', { iterationId: 8 }])).toBe(false);
});

test('a hold, which belongs to no loop, touches every loop', () => {
  expect(touches({ ...landing, topic: 'hold', loopId: null }, ['getLoop', { loopId: 'b' }])).toBe(true);
});

test('no event runs preflight again', () => {
  expect(touches({ ...landing, topic: 'project' }, ['runPreflight', { path: '/' }])).toBe(false);
});
