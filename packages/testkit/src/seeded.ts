import { createHash } from 'node:crypto';

export interface Dice {
  /** A whole number from 0 up to, but not including, `bound`. */
  below(bound: number): number;
  pick<Item>(items: readonly Item[]): Item;
}

/** The same seed gives the same throws. */
export function seededDice(seed: string | number): Dice {
  let throws = 0;
  const below = (bound: number): number =>
    createHash('sha256').update(`${seed} ${throws++}`).digest().readUInt32BE() % bound;
  return { below, pick: <Item>(items: readonly Item[]) => items[below(items.length)] as Item };
}
