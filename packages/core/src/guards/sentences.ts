const mostShown = 5;
const list = new Intl.ListFormat('en-GB');

/** "a, b and c", cut short where there are many. */
export function listed(items: string[]): string {
  const more = items.length - mostShown;
  return list.format(more > 0 ? [...items.slice(0, mostShown), `${more} more`] : items);
}
