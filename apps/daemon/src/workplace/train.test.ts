import { expect, test } from 'vitest';
import { Train } from './train.ts';

const at = (name) => ({ commit: name, tree: name });

test('each car builds on the one ahead, and lands after it', async () => {
  const train = new Train(at('head'));
  const [first, second] = [train.join(), train.join()];
  first.offer(at('a'));
  expect([await first.parent, await second.parent]).toEqual([at('head'), at('a')]);

  first.leave(at('a'));
  first.leave();
  expect([await second.parentLanded, second.derailed.aborted, train.head]).toEqual([true, false, at('a')]);
});

test('a car that fails derails those behind it and none ahead, and the next to join builds on what is left', async () => {
  const train = new Train(at('head'));
  const [first, second, third] = [train.join(), train.join(), train.join()];
  first.offer(at('a'));
  second.leave();

  expect([first.derailed.aborted, third.derailed.aborted]).toEqual([false, true]);
  expect([await third.parent, await third.parentLanded]).toEqual([null, false]);
  expect(await train.join().parent).toEqual(at('a'));
});

test('a branch that was moved derails every car', async () => {
  const train = new Train(at('head'));
  const car = train.join();
  train.reset(at('moved'));
  car.leave(at('stale'));

  expect([car.derailed.aborted, train.head]).toEqual([true, at('moved')]);
});
