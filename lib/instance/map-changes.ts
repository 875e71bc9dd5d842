import { isDeepStrictEqual } from 'node:util';

/** An entry that is new or different, or with null one that is gone. */
export type MapChange<Value> = readonly [key: string, value: Value | null];

/** Tells how a map differs from the last one that it was shown, even if that is the same map. */
export class MapChanges<Value> {
  private readonly known = new Map<string, Value>();

  next(map: ReadonlyMap<string, Value>): MapChange<Value>[] {
    const changes: MapChange<Value>[] = [];
    for (const [key, value] of map) {
      const before = this.known.get(key);
      if (before === value) continue;
      this.known.set(key, value);
      if (!isDeepStrictEqual(before, value)) changes.push([key, value]);
    }
    if (this.known.size === map.size) return changes;
    for (const key of this.known.keys())
      if (!map.has(key) && this.known.delete(key)) changes.push([key, null]);
    return changes;
  }
}

export function applyChanges<Value>(map: Map<string, Value>, changes: readonly MapChange<Value>[]): void {
  for (const [key, value] of changes) {
    if (value === null) map.delete(key);
    else map.set(key, value);
  }
}
