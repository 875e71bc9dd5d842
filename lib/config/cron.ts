import type { Schedule } from '@/lib/domain/schedule';
import { SECOND } from '@/lib/domain/time';
import { parseDuration } from './go-scalars';

// Cron libraries disagree on what is valid and on how the two day fields combine. This is the grammar of the one
// in Prow, robfig/cron v2. It spells each field out, so that the library in `cron-times.ts` has nothing to interpret.

/** Its message says why Prow refuses the expression. */
export class CronError extends Error {}

interface Field {
  readonly title: string;
  readonly min: number;
  readonly max: number;
  readonly names?: readonly string[];
}

const FIELDS = {
  second: { title: 'second', min: 0, max: 59 },
  minute: { title: 'minute', min: 0, max: 59 },
  hour: { title: 'hour', min: 0, max: 23 },
  dayOfMonth: { title: 'day of the month', min: 1, max: 31 },
  month: {
    title: 'month',
    min: 1,
    max: 12,
    names: ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'],
  },
  dayOfWeek: {
    title: 'day of the week',
    min: 0,
    max: 6,
    names: ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'],
  },
} satisfies Record<string, Field>;

const DESCRIPTORS = new Map([
  ['@yearly', '0 0 1 1 *'],
  ['@annually', '0 0 1 1 *'],
  ['@monthly', '0 0 1 * *'],
  ['@weekly', '0 0 * * 0'],
  ['@daily', '0 0 * * *'],
  ['@midnight', '0 0 * * *'],
  ['@hourly', '0 * * * *'],
]);
const EVERY = '@every ';

function refuse(reason: string): never {
  throw new CronError(reason);
}

const numberOf = (text: string, { title }: Field): number =>
  /^\+?\d{1,18}$/.test(text) ? Number(text) : refuse(`"${text}" in the ${title} is not a number`);

function valueOf(text: string, field: Field): number {
  const named = field.names?.indexOf(text.toLowerCase()) ?? -1;
  return named < 0 ? numberOf(text, field) : field.min + named;
}

const STAR = /(^|,)[*?]([-/,]|$)/;

function valuesOfRange(text: string, field: Field): number[] {
  const { title, min, max } = field;
  const [range = '', stepText, ...moreSteps] = text.split('/');
  const [low = '', high, ...moreBounds] = range.split('-');
  const isStar = STAR.test(low);
  if (moreSteps.length > 0 || (moreBounds.length > 0 && !isStar))
    refuse(`"${text}" in the ${title} has too many hyphens or slashes`);
  const first = isStar ? min : valueOf(low, field);
  const openEnded = isStar || (high === undefined && stepText !== undefined);
  const last = openEnded ? max : valueOf(high ?? low, field);
  const step = stepText === undefined ? 1 : numberOf(stepText, field);
  if (first < min || Math.max(first, last) > max) refuse(`the ${title} must be from ${min} to ${max}`);
  if (first > last) refuse(`the range "${text}" in the ${title} ends before it begins`);
  if (step === 0) refuse(`the ${title} has a step of 0, on which Prow's loader hangs`);
  return Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, at) => first + at * step);
}

function valuesOf(text: string, field: Field): number[] {
  const ranges = [...new Set(text.split(','))].filter(Boolean);
  return [...new Set(ranges.flatMap((range) => valuesOfRange(range, field)))].sort((a, b) => a - b);
}

/** Reads a periodic's `cron`. Throws a CronError. */
export function parseCron(text: string): Schedule {
  if (text.startsWith(EVERY)) {
    const ms = parseDuration(text.slice(EVERY.length)) ?? refuse('@every needs a duration such as 2h or 90m');
    return { kind: 'every', text, ms: Math.max(SECOND, ms - (ms % SECOND)) };
  }
  const expression = text.startsWith('@')
    ? (DESCRIPTORS.get(text) ?? refuse(`it is none of ${[...DESCRIPTORS.keys(), EVERY.trim()].join(', ')}`))
    : text;
  const written = expression.split(/\s+/).filter(Boolean);
  if (written.length !== 5 && written.length !== 6)
    refuse(`it has ${written.length} fields, and needs 5, or 6 with the seconds first`);
  const [second = '', minute = '', hour = '', dayOfMonth = '', month = '', dayOfWeek = ''] =
    written.length === 5 ? ['0', ...written] : written;
  const cron = {
    seconds: valuesOf(second, FIELDS.second),
    minutes: valuesOf(minute, FIELDS.minute),
    hours: valuesOf(hour, FIELDS.hour),
    daysOfMonth: valuesOf(dayOfMonth, FIELDS.dayOfMonth),
    months: valuesOf(month, FIELDS.month),
    daysOfWeek: valuesOf(dayOfWeek, FIELDS.dayOfWeek),
    // A star counts even with a step after it, which is where later versions of the library differ.
    matchesBothDays: STAR.test(dayOfMonth) || STAR.test(dayOfWeek),
  };
  return { kind: 'cron', text, cron };
}
