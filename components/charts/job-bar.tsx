import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { isHeldUp } from '@/lib/api/live-format';
import type { JobRow } from '@/lib/api/rows';
import { MINUTE } from '@/lib/domain/time';
import { stateStyle } from '../ui/status-color';
import { ELAPSED, EXPECTED, OPEN_ENDED, UNCERTAIN } from './fills';
import { type TimeScale, stretch } from './now-axis';

/** A job with no forecast fades out over this share of the scale. */
const OPEN_SHARE = 0.12;

export const isActive = ({ reason, state }: JobRow): boolean => reason !== null || state === 'pending';

/** A scale that holds each job from `begin` to its end, or to the latest that is forecast for it. */
export function scaleOf(
  jobs: readonly JobRow[],
  present: string,
  begin = (job: JobRow) => job.createdAt,
): TimeScale {
  const now = Date.parse(present);
  const from = Math.min(now, ...jobs.map((job) => Date.parse(begin(job))));
  const endOf = (job: JobRow): number => {
    if (!isActive(job)) return Date.parse(job.completedAt ?? job.startedAt ?? job.createdAt);
    const known = Date.parse(job.finish?.p90 ?? job.forecast?.p50 ?? present);
    return job.finish ? known : known + Math.max(MINUTE, known - from) * OPEN_SHARE;
  };
  return { from, now, to: Math.max(from + 1, ...jobs.map(endOf)) };
}

interface Segment {
  readonly name: string;
  readonly from: number;
  readonly to: number;
  readonly className: string;
}

function segmentsOf(job: JobRow, { now, to: last }: TimeScale): Segment[] {
  const { createdAt, startedAt, completedAt, forecast, finish, reason, state, overdue } = job;
  const segments: Segment[] = [];
  let reached = Date.parse(createdAt);
  const extend = (name: string, until: string | number, className: string): void => {
    const to = Math.max(reached, typeof until === 'string' ? Date.parse(until) : until);
    segments.push({ name, from: reached, to, className });
    reached = to;
  };
  const running = overdue || isHeldUp(job) ? 'status-wrong' : 'status-running';

  if (startedAt || reason) extend('waited', startedAt ?? now, `status-waiting ${ELAPSED}`);
  if (!isActive(job)) {
    if (completedAt) extend('ran', completedAt, `${stateStyle(state).color} ${ELAPSED}`);
    return segments;
  }
  if (!reason) extend('ran', now, `${running} ${ELAPSED}`);
  else if (forecast) extend('will wait', forecast.p50, `status-waiting ${EXPECTED}`);
  if (finish) {
    extend('will run', finish.p10, `${running} ${EXPECTED}`);
    extend('may end', finish.p90, `${running} ${UNCERTAIN}`);
  } else {
    extend('unknown', last, `${reason && !forecast ? 'status-waiting' : running} ${OPEN_ENDED}`);
  }
  return segments;
}

interface Props {
  readonly job: JobRow;
  readonly scale: TimeScale;
  /** It gives the bar's height. */
  readonly className: string;
}

/** A job from its creation, through waiting and running, to its result. The same is said in words beside it. */
export function JobBar({ job, scale, className }: Props): ReactNode {
  return (
    <span aria-hidden className={clsx('bg-subtle relative block overflow-hidden rounded-[3px]', className)}>
      {segmentsOf(job, scale)
        .filter(({ from, to }) => to > Math.max(from, scale.from))
        .map(({ name, from, to, className: fill }) => (
          <span
            key={name}
            data-segment={name}
            className={`absolute inset-y-0 min-w-0.5 ${fill}`}
            style={stretch(scale, Math.max(from, scale.from), to)}
          />
        ))}
    </span>
  );
}
