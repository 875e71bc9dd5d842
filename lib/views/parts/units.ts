import type { Spread } from '@/lib/api/history';
import type { Spread as SpreadMs } from '@/lib/domain/quantiles';
import type { TimeWindow } from '@/lib/domain/run-interval';
import { SECOND, toTimestamp } from '@/lib/domain/time';

export const maybeTimestamp = (time: number | null): string | null =>
  time === null ? null : toTimestamp(time);

export const inSeconds = (ms: number | null | undefined): number | null =>
  ms === null || ms === undefined ? null : Math.round(ms / SECOND);

export const spreadInSeconds = (spread: SpreadMs | null): Spread => ({
  p50: inSeconds(spread?.p50),
  p90: inSeconds(spread?.p90),
  max: inSeconds(spread?.max),
});

export const rounded = (value: number): number => Math.round(value * 1000) / 1000;

export const windowInTimestamps = ({ from, to }: TimeWindow): { from: string; to: string } => ({
  from: toTimestamp(from),
  to: toTimestamp(to),
});
