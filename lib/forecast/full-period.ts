import type { TrafficRecord } from '@/lib/domain/estimate';
import { type Job, isFinished } from '@/lib/domain/job';
import type { TimeWindow } from '@/lib/domain/run-interval';
import type { Schedule } from '@/lib/domain/schedule';
import { DAY, HOUR } from '@/lib/domain/time';
import { MAX_ARRIVALS } from './replay-traffic';

// A record of a day or two says nothing about a weekly job, so it is lengthened to hold the job's whole period.

export const LONGEST_PERIOD = 31 * DAY;

/** How long a schedule takes to repeat itself. It is null if that is more than a month. */
export function periodOf(schedule: Schedule): number | null {
  if (schedule.kind !== 'cron') return schedule.ms <= LONGEST_PERIOD ? schedule.ms : null;
  const { hours, daysOfMonth, months, daysOfWeek } = schedule.cron;
  if (months.length < 12) return null;
  if (daysOfMonth.length < 31) return LONGEST_PERIOD;
  if (daysOfWeek.length < 7) return 7 * DAY;
  return hours.length < 24 ? DAY : HOUR;
}

/** The longest part of a record that has no gap. Of equal ones it is the last. */
export function longestStretch({ window, gaps }: TrafficRecord): TimeWindow {
  const starts = [window.from, ...gaps.map(({ to }) => to)];
  return starts
    .map((from, at) => ({ from, to: gaps[at]?.from ?? window.to }))
    .reduce((best, next) => (next.to - next.from >= best.to - best.from ? next : best));
}

/** The runs of `stretch`, with copies of the finished ones that fill the time back to `from`. */
export function repeatedBack(runs: readonly Job[], stretch: TimeWindow, from: number): Job[] {
  const length = stretch.to - stretch.from;
  // Whole days keep each run's time of day, and a record that is a few hours short of one counts as one.
  const step = Math.floor(length / DAY + 0.25) * DAY || Math.max(HOUR, length);
  const all = runs.filter(({ createdAt }) => createdAt >= stretch.from && createdAt <= stretch.to);
  const pattern = all.filter((job) => isFinished(job) && job.createdAt < stretch.from + step);
  for (let shift = step; stretch.from - shift + step > from && all.length <= MAX_ARRIVALS; shift += step) {
    const earlier = (time: number | null): number | null => (time === null ? null : time - shift);
    for (const job of pattern.filter(({ createdAt }) => createdAt - shift >= from)) {
      all.push({
        ...job,
        id: `${job.id}-${shift}`,
        uid: `${job.uid}-${shift}`,
        createdAt: job.createdAt - shift,
        startedAt: earlier(job.startedAt),
        completedAt: earlier(job.completedAt),
      });
    }
  }
  return all;
}
