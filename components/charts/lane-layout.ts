import type { Bar, Lanes } from '@/lib/api/history';
import { groupBy } from '@/lib/domain/collections';

export type BarKind = 'ended' | 'running' | 'waiting';

/** A bar as it is drawn. Its times are in milliseconds, and lie within the window. */
export interface PlacedBar {
  readonly bar: Bar;
  readonly kind: BarKind;
  readonly from: number;
  readonly to: number;
  /** From here to `to`, a running job may end at any time. It equals `to` for any other bar. */
  readonly uncertainFrom: number;
}

export function kindOf({ state }: Pick<Bar, 'state'>): BarKind {
  if (state === 'pending') return 'running';
  return state === 'triggered' || state === 'scheduling' ? 'waiting' : 'ended';
}

/** A page that is out of date has lost its ranges, and nothing may be drawn after the present without one. */
export const lacksForecast = (bar: Bar): boolean => kindOf(bar) === 'waiting' && !bar.start && !bar.finish;

/** The bars of each lane, from left to right. */
export function layOutLanes({ lanes, bars, window, now }: Lanes): PlacedBar[][] {
  const [first, last] = [Date.parse(window.from), Date.parse(window.to)];
  const clip = (time: number): number => Math.min(last, Math.max(first, time));

  const place = (bar: Bar, next: Bar | undefined): PlacedBar => {
    const kind = kindOf(bar);
    const from = clip(Date.parse(bar.from));
    if (kind !== 'running' || !bar.finish) {
      const to = clip(Date.parse(kind === 'running' ? now : bar.to));
      return { bar, kind, from, to, uncertainFrom: to };
    }
    const to = clip(Math.min(Date.parse(bar.finish.p90), next ? Date.parse(next.from) : Infinity));
    const earliest = Math.max(Date.parse(now), Date.parse(bar.finish.p10));
    return { bar, kind, from, to, uncertainFrom: Math.min(to, earliest) };
  };

  const byLane = groupBy(
    bars.filter((bar) => !lacksForecast(bar)).sort((a, b) => Date.parse(a.from) - Date.parse(b.from)),
    ({ lane }) => lane,
  );
  return Array.from({ length: lanes }, (_, lane) =>
    (byLane.get(lane) ?? [])
      .map((bar, index, inLane) => place(bar, inLane[index + 1]))
      .filter(({ from, to }) => to > first && from < last),
  );
}

/** Slots are all alike, so many thin lanes are ordered by when they come free. They then form one readable edge. */
export function bySoonestFree(lanes: readonly PlacedBar[][]): PlacedBar[][] {
  const freeAt = (lane: readonly PlacedBar[]): number =>
    lane.find(({ kind }) => kind === 'running')?.to ?? Number.MAX_SAFE_INTEGER;
  return lanes.toSorted((a, b) => freeAt(a) - freeAt(b));
}

/** The bar that an arrow key, Home or End leads to. It is undefined at an edge, and for any other key. */
export function barAfterKey(lanes: readonly PlacedBar[][], id: string, key: string): PlacedBar | undefined {
  const row = lanes.findIndex((lane) => lane.some(({ bar }) => bar.id === id));
  const lane = lanes[row] ?? [];
  const index = lane.findIndex(({ bar }) => bar.id === id);
  const current = lane[index];
  if (!current) return undefined;
  const middle = (current.from + current.to) / 2;
  const distance = ({ from, to }: PlacedBar): number => Math.max(from - middle, middle - to);
  const nearestIn = (others: readonly PlacedBar[][]): PlacedBar | undefined =>
    others.find((other) => other.length > 0)?.toSorted((a, b) => distance(a) - distance(b))[0];
  switch (key) {
    case 'ArrowLeft':
      return lane[index - 1];
    case 'ArrowRight':
      return lane[index + 1];
    case 'Home':
      return lane[0];
    case 'End':
      return lane.at(-1);
    case 'ArrowUp':
      return nearestIn(lanes.slice(0, row).reverse());
    case 'ArrowDown':
      return nearestIn(lanes.slice(row + 1));
  }
}
