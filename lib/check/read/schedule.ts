import { CronError, parseCron } from '@/lib/config/cron';
import { parseDuration } from '@/lib/config/go-scalars';
import type { YamlNode } from '@/lib/config/yaml-node';
import type { Place } from '@/lib/domain/prow-config';
import type { Schedule } from '@/lib/domain/schedule';
import { listOf } from '@/lib/domain/words';

export const SCHEDULE_FIELDS = ['cron', 'interval', 'minimum_interval'] as const;
type ScheduleField = (typeof SCHEDULE_FIELDS)[number];

export interface ScheduleFault {
  readonly reason: string;
  /** True for a cron with its own time zone, which Prow's loader takes and Horologium then fails on. */
  readonly loads: boolean;
}

/** The schedule of a periodic or a test: either what it means, or why Prow refuses it. */
export interface WrittenSchedule {
  readonly schedule: Schedule | null;
  readonly fault: ScheduleFault | null;
  readonly place: Place;
}

const TIME_ZONE = /^TZ=\S* +/;
const LONGEST_QUOTE = 80;

const quoted = (text: string): string =>
  `"${text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text}"`;

const refused = (reason: string, loads = false): Omit<WrittenSchedule, 'place'> => ({
  schedule: null,
  fault: { reason, loads },
});

export function parseSchedule(field: ScheduleField, text: string): Omit<WrittenSchedule, 'place'> {
  if (field !== 'cron') {
    const ms = parseDuration(text);
    return ms === null
      ? refused(`${field} ${quoted(text)} is not a duration such as 90m or 24h, where h is the longest unit`)
      : { schedule: { kind: field, text, ms }, fault: null };
  }
  try {
    const schedule = parseCron(text.replace(TIME_ZONE, ''));
    return TIME_ZONE.test(text)
      ? refused(`cron ${quoted(text)} has a time zone, and Horologium takes only UTC`, true)
      : { schedule, fault: null };
  } catch (error) {
    if (!(error instanceof CronError)) throw error;
    const reason = text.startsWith('CRON_TZ=') ? 'Prow takes no time zone' : error.message;
    return refused(`cron ${quoted(text)} is invalid: ${reason.slice(0, 2 * LONGEST_QUOTE)}`);
  }
}

/** Null if the job or test has none. */
export function scheduleOf(holder: YamlNode): WrittenSchedule | null {
  const written = SCHEDULE_FIELDS.map((field) => ({ field, text: holder.field(field).string(field) })).filter(
    ({ text }) => text !== '',
  );
  const [first, second] = written;
  if (!first) return null;
  const { place } = holder.field((second ?? first).field);
  return second
    ? { ...refused(`${listOf(written.map(({ field }) => field))} exclude each other`), place }
    : { ...parseSchedule(first.field, first.text), place };
}
