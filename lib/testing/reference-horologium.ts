// A Horologium and a Plank that tick once a minute, as plainly as they can be written. They import nothing, so that a
// mistake in Berth's own cron parser or schedule cannot be in them too. Times are whole minutes since 1970.

export interface ReferencePeriodic {
  readonly name: string;
  /** Five fields of numbers, or a number of minutes for one of the intervals. */
  readonly cron?: string;
  readonly interval?: number;
  readonly minimumInterval?: number;
  readonly runMinutes: number;
  /** When its last run was created and started, which was not after the beginning. */
  readonly lastRunAt: number;
}

export interface ReferenceRun {
  readonly job: string;
  readonly at: number;
  readonly skipped: boolean;
  start: number | null;
  end: number;
}

function fieldMatches(field: string, value: number, min: number, max: number): boolean {
  return field.split(',').some((part) => {
    const [range = '', step] = part.split('/');
    const [low = min, high = step ? max : low] = range === '*' ? [min, max] : range.split('-').map(Number);
    return value >= low && value <= high && (value - low) % Number(step ?? 1) === 0;
  });
}

export function cronMatches(cron: string, minute: number): boolean {
  const time = new Date(minute * 60_000);
  const [minutes = '', hours = '', days = '', months = '', weekdays = ''] = cron.split(' ');
  const day = fieldMatches(days, time.getUTCDate(), 1, 31);
  const weekday = fieldMatches(weekdays, time.getUTCDay(), 0, 6);
  return (
    fieldMatches(minutes, time.getUTCMinutes(), 0, 59) &&
    fieldMatches(hours, time.getUTCHours(), 0, 23) &&
    fieldMatches(months, time.getUTCMonth() + 1, 1, 12) &&
    ((days + weekdays).includes('*') ? day && weekday : day || weekday)
  );
}

/** Every run that is due from `from` to `to`, in a queue of a positive capacity. */
export function referenceHorologium(
  periodics: readonly ReferencePeriodic[],
  capacity: number,
  from: number,
  to: number,
): ReferenceRun[] {
  const due: ReferenceRun[] = [];
  const waiting: [ReferenceRun, ReferencePeriodic][] = [];
  const latest = periodics.map(({ name, lastRunAt, runMinutes }): ReferenceRun => ({
    job: name,
    at: lastRunAt,
    skipped: false,
    start: lastRunAt,
    end: lastRunAt + runMinutes,
  }));
  for (let now = from; now <= to || waiting.length > 0; now++) {
    for (const [index, periodic] of now <= to ? periodics.entries() : []) {
      const { name, cron, interval = Infinity, minimumInterval = Infinity } = periodic;
      const last = latest[index] as ReferenceRun;
      const complete = last.end <= now;
      const fires = cron
        ? now > from && cronMatches(cron, now)
        : complete && (now - last.at >= interval || now - last.end >= minimumInterval);
      if (!fires) continue;
      const run = { job: name, at: now, skipped: !complete, start: null, end: Infinity };
      due.push(run);
      if (!complete) continue;
      latest[index] = run;
      waiting.push([run, periodic]);
    }
    const running = latest.filter(({ start, end }) => start !== null && end > now).length;
    for (const [run, { runMinutes }] of waiting.splice(0, Math.max(0, capacity - running)))
      [run.start, run.end] = [now, now + runMinutes];
  }
  return due;
}
