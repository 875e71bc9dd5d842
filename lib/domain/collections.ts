/** `Map.groupBy`, which Node 20 lacks. Items with a null key are left out. */
export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key | null,
): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key === null) continue;
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Computes a value at first use, once. */
export function lazy<Value>(compute: () => Value): () => Value {
  let cell: { value: Value } | null = null;
  return () => (cell ??= { value: compute() }).value;
}

/** Computes something once for each object, which must never change. */
export function oncePer<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => {
    const known = values.get(key);
    if (known !== undefined || values.has(key)) return known as Value;
    const value = compute(key);
    values.set(key, value);
    return value;
  };
}

/** How many items have each value. An item counts once for each of its values, and empty values are left out. */
export function countBy<Item>(
  items: Iterable<Item>,
  valuesOf: (item: Item) => readonly (string | null | undefined)[],
): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of items) {
    valuesOf(item).forEach((value, at, values) => {
      if (value && values.indexOf(value) === at) counts.set(value, (counts.get(value) ?? 0) + 1);
    });
  }
  return counts;
}

/** Consecutive groups of `size` items. The last may have fewer. */
export const chunksOf = <Item>(items: readonly Item[], size: number): Item[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
