/** A cron expression with each field spelt out, in ascending order. Its times are in UTC. */
export interface Cron {
  readonly seconds: readonly number[];
  readonly minutes: readonly number[];
  readonly hours: readonly number[];
  readonly daysOfMonth: readonly number[];
  readonly months: readonly number[];
  /** Sunday is 0. */
  readonly daysOfWeek: readonly number[];
  /** True if a day must match both day fields. Otherwise either is enough. */
  readonly matchesBothDays: boolean;
}

export interface CronSchedule {
  readonly kind: 'cron';
  /** As it is written. */
  readonly text: string;
  readonly cron: Cron;
}

interface DurationSchedule {
  /** `every` is a cron of the form `@every 2h`. */
  readonly kind: 'every' | 'interval' | 'minimum_interval';
  readonly text: string;
  readonly ms: number;
}

/** When Horologium starts a periodic. */
export type Schedule = CronSchedule | DurationSchedule;

/** The field of a job that holds the schedule. */
export const fieldOf = ({ kind }: Schedule): string => (kind === 'every' ? 'cron' : kind);

/** Whether two schedules mean the same, however they are written. */
export function sameSchedule(a: Schedule | null, b: Schedule | null): boolean {
  const meaning = (schedule: Schedule | null): string => JSON.stringify({ ...schedule, text: null });
  return meaning(a) === meaning(b);
}
