import type { Sort } from '@/lib/api/parameters';

/** A text that sorts after every name. */
export const LAST = '\uffff';

/** Smallest first, or largest first after a `-`. Items with equal values keep their order. */
export function sortedBy<Item, Key extends string>(
  items: readonly Item[],
  sort: Sort<Key>,
  valueFor: (key: Key) => (item: Item) => string | number,
): Item[] {
  const direction = sort.startsWith('-') ? -1 : 1;
  const valueOf = valueFor(sort.replace(/^-/, '') as Key);
  return items
    .map((item) => ({ item, value: valueOf(item) }))
    .sort((a, b) => (a.value === b.value ? 0 : a.value < b.value ? -direction : direction))
    .map(({ item }) => item);
}
