import type { Job } from '@/lib/domain/job';
import type { TimeWindow } from '@/lib/domain/run-interval';
import { HOUR } from '@/lib/domain/time';

/** A longer time with no job is more likely a hole in the files than a quiet night. */
const LONGEST_SILENCE = 12 * HOUR;

/** The times at which single ProwJobs show activity. It keeps one entry an hour, however many jobs there are. */
export class FileTimes {
  private readonly byHour = new Map<number, TimeWindow>();

  add({ createdAt, startedAt, completedAt }: Job): void {
    for (const time of [createdAt, startedAt, completedAt].filter((one) => one !== null)) {
      const hour = Math.floor(time / HOUR);
      const { from = time, to = time } = this.byHour.get(hour) ?? {};
      this.byHour.set(hour, { from: Math.min(from, time), to: Math.max(to, time) });
    }
  }

  /** `earlier` are those of other imports, so that a bucket gives the same spans whole or in parts. */
  windows(earlier: readonly TimeWindow[]): TimeWindow[] {
    const joined: { from: number; to: number }[] = [];
    for (const { from, to } of [...this.byHour.values(), ...earlier].sort((a, b) => a.from - b.from)) {
      const last = joined.at(-1);
      if (last && from - last.to <= LONGEST_SILENCE) last.to = Math.max(last.to, to);
      else joined.push({ from, to });
    }
    return joined;
  }
}
