import type { ReactNode } from 'react';
import { span } from '@/lib/api/format';
import type { Forecast, NoForecast, Range } from '@/lib/api/rows';
import { MINUTE } from '@/lib/domain/time';
import { count } from '@/lib/domain/words';
import { Time } from '../ui/time';

/** How far off a range is, as in `20–45 min`. */
export const spanFrom = (now: string, { p10, p90 }: Range): string =>
  span(Date.parse(p10) - Date.parse(now), Date.parse(p90) - Date.parse(now));

/** The likeliest time of a range. The number of runs that it rests on goes in the tooltip. */
export function LikelyTime({ range }: { range: Range | Forecast }): ReactNode {
  return (
    <Time
      time={range.p50}
      note={
        'samples' in range && range.samples > 0 ? `Forecast from ${count(range.samples, 'run')}` : undefined
      }
    />
  );
}

/** Goes wherever a likeliest time is the headline, so that it is not taken for a promise. */
export function LikelyBetween({ range: { p10, p90 } }: { range: Range }): ReactNode {
  if (Date.parse(p90) - Date.parse(p10) < MINUTE) return 'give or take a minute';
  return (
    <span title="Eight times in ten, it falls in this range">
      likely between <Time time={p10} /> and <Time time={p90} />
    </span>
  );
}

export function NoForecastHint({ why }: { why: NoForecast | null }): ReactNode {
  return (
    <span className="text-muted" title={why?.message}>
      {why?.code === 'pending' ? 'working it out' : 'no forecast'}
    </span>
  );
}
