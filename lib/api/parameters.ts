import * as z from 'zod/mini';
import { REASONS } from '@/lib/domain/reasons';
import { MAX_CAPACITY } from './history';
import {
  DURATION_HELP,
  FUTURE_TIME_HELP,
  PERIOD_HELP,
  TIME_HELP,
  type TimeSpec,
  parseDayOrTime,
  parseDuration,
  parseTime,
} from './parse-time';
import { DEFAULT_SCHEDULE_HOURS, MAX_SCHEDULE_HOURS } from './plan';
import { REPORT_GROUPS } from './reports';

/** The filters of Deck's front page, which mean the same here. */
export const DECK_FILTERS = ['repo', 'type', 'pull', 'author', 'job', 'state', 'cluster'] as const;
export const FILTERS = [...DECK_FILTERS, 'queue', 'reason', 'find'] as const;
export type FilterName = (typeof FILTERS)[number];
export type Filters = Readonly<Partial<Record<FilterName, string>>>;

const PAGE_SIZE = 100;
const MAX_PAGE_SIZE = 1000;
const MOST_HOURS = 10 * 8760;

export const PAGING = ['limit', 'offset'] as const;
export const JOB_LIST = [...FILTERS, ...PAGING, 'focus', 'sort'] as const;
export const LINE_LIST = ['line', 'kind', 'show', 'order', ...PAGING] as const;

export const JOB_SORTS = ['age', 'job', 'queue', 'reason', 'cluster'] as const;
export const LINE_ORDERS = ['busiest', 'name', 'state', 'capacity', 'running', 'waiting', 'oldest'] as const;

/** A way to sort, which a leading `-` reverses. */
export type Sort<Key extends string> = Key | `-${Key}`;

export interface ListRequest {
  readonly filters: Filters;
  readonly limit: number;
  readonly offset: number;
  /** A job's id. Its page is given, wherever the job has moved to. */
  readonly focus?: string;
  readonly sort?: Sort<(typeof JOB_SORTS)[number]>;
}

const describe = <Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema =>
  schema.check(z.describe(description));

const text = (description: string): z.ZodMiniOptional<z.ZodMiniString<string>> =>
  describe(z.optional(z.string().check(z.trim())), description);

function wholeNumber(least: number, most: number, whenMissing?: string): z.ZodMiniType<number> {
  const error = `must be a whole number from ${least} to ${most}`;
  const digits = z.string(whenMissing).check(z.trim(), z.regex(/^-?\d+$/, error));
  return z.pipe(
    z.pipe(digits, z.transform(Number)),
    z.int(error).check(z.gte(least, error), z.lte(most, error)),
  );
}

const parsedBy = <Value>(parse: (text: string) => Value | null, help: string): z.ZodMiniType<Value> =>
  z.pipe(
    z.string(`is required, and must be ${help}`),
    z.transform((given, { issues }) => {
      const parsed = parse(given.trim());
      if (parsed === null) issues.push({ code: 'custom', input: given, message: `must be ${help}` });
      return parsed ?? z.NEVER;
    }),
  );

const time = (help: string, parse = parseTime): z.ZodMiniType<TimeSpec> => parsedBy(parse, help);

const oneOf = <const Value extends string>(
  values: readonly Value[],
  description: string,
): z.ZodMiniOptional<z.ZodMiniType<Value>> =>
  describe(z.optional(z.enum(values, `must be one of: ${values.join(', ')}`)), description);

const sortBy = <Key extends string>(keys: readonly Key[]): z.ZodMiniOptional<z.ZodMiniType<Sort<Key>>> =>
  oneOf<Sort<Key>>(
    [...keys, ...keys.map((key) => `-${key}` as const)],
    'How to sort. A leading - reverses the order.',
  );

/** Every query parameter of the API. An error's message follows the parameter's name. */
export const PARAMETERS = {
  at: describe(z.optional(time(TIME_HELP)), `Rewinds to ${TIME_HELP}.`),
  limit: z._default(wholeNumber(0, MAX_PAGE_SIZE), PAGE_SIZE),
  offset: z._default(wholeNumber(0, 1e9), 0),
  focus: text("A job's id. The page that holds it is given, whatever the offset."),
  capacity: wholeNumber(-1, MAX_CAPACITY, 'is required, as in ?capacity=4'),
  hours: describe(
    z.optional(wholeNumber(1, MOST_HOURS)),
    'How far back to look. By default, as far as the data goes.',
  ),
  q: text('A ProwJob, job or queue name, org/repo#12, or a pull request or Deck URL.'),
  repo: text('org/repo'),
  type: text("The job's type, such as presubmit."),
  pull: text("A pull request's number."),
  author: text("A pull request's author."),
  job: text('A whole job name, where * stands for anything.'),
  state: text("Prow's state, such as triggered."),
  cluster: text('A build cluster.'),
  // A queue's name may begin or end with a space, so it is not trimmed.
  queue: describe(z.optional(z.string()), "A queue's name."),
  reason: oneOf(REASONS, 'Why the job waits.'),
  sort: sortBy(JOB_SORTS),
  line: text("Words that must each be part of a line's name, in any case."),
  kind: oneOf(['queue', 'job'], "Only queues, or only jobs' own limits."),
  show: oneOf(
    ['active', 'idle', 'all'],
    'Idle lines have no job and nothing wrong. By default all are shown.',
  ),
  order: sortBy(LINE_ORDERS),
  omit: text('Parts of the answer to leave empty, with commas between: queues, jobs.'),
  maintenance: describe(time(FUTURE_TIME_HELP), `When the line must be idle: ${FUTURE_TIME_HELP}.`),
  since: describe(
    z.optional(time(PERIOD_HELP, parseDayOrTime)),
    `The period's start: ${PERIOD_HELP}. By default, 30 days.`,
  ),
  until: describe(
    z.optional(time(PERIOD_HELP, parseDayOrTime)),
    "The period's end, which it leaves out. By default, now.",
  ),
  by: oneOf(REPORT_GROUPS, 'What to group by. By default, the queue.'),
  of: oneOf(
    ['queues', 'global'],
    "The changes of queues' capacities, by default, or of plank.max_concurrency.",
  ),
  p90: describe(parsedBy(parseDuration, DURATION_HELP), 'Nine in ten jobs should start within this time.'),
  jobs: text(
    'Jobs to put in the queue: whole names with commas between, where * stands for anything. Repeatable.',
  ),
  pool: text('Puts the jobs that lease this boskos pool in the queue.'),
  as: text("The queue's name, which may be new."),
  find: text(
    "Words that must each be a pull number, or part of a job's name, context, repository, author, type or cluster.",
  ),
};

export type ParameterName = keyof typeof PARAMETERS;

/** An endpoint's own meaning for a parameter. */
export type ParameterOverrides = Readonly<Partial<Record<ParameterName, z.ZodMiniType>>>;

export const SCHEDULE_PARAMETERS = {
  hours: describe(
    z._default(wholeNumber(1, MAX_SCHEDULE_HOURS), DEFAULT_SCHEDULE_HOURS),
    'How far to look ahead.',
  ),
  capacity: describe(z.optional(wholeNumber(-1, MAX_CAPACITY)), "One to try in place of the queue's own."),
  limit: z._default(wholeNumber(0, MAX_PAGE_SIZE), MAX_PAGE_SIZE),
};

/** The parsed query. An endpoint has only the parameters that it declares. */
export type Query = z.infer<z.ZodMiniObject<typeof PARAMETERS>>;

export const listRequest = (query: Query): ListRequest => ({
  filters: Object.fromEntries(FILTERS.map((name) => [name, query[name]])),
  limit: query.limit,
  offset: query.offset,
  focus: query.focus,
  sort: query.sort,
});
