import * as z from 'zod/mini';
import { REASONS } from '@/lib/domain/reasons';
import { MAX_CAPACITY } from './history';
import { TIME_HELP, parseTime } from './parse-time';

/** The filters of Deck's front page, which mean the same here. */
export const DECK_FILTERS = ['repo', 'type', 'pull', 'author', 'job', 'state', 'cluster'] as const;
export const FILTERS = [...DECK_FILTERS, 'queue', 'reason', 'find'] as const;
export type FilterName = (typeof FILTERS)[number];
export type Filters = Readonly<Partial<Record<FilterName, string>>>;

const PAGE_SIZE = 100;
const MAX_PAGE_SIZE = 1000;
const HOURS_IN_A_YEAR = 8760;

export const PAGING = ['limit', 'offset'] as const;
export const JOB_LIST = [...FILTERS, ...PAGING, 'focus'] as const;

export interface ListRequest {
  readonly filters: Filters;
  readonly limit: number;
  readonly offset: number;
  /** A job's id. Its page is given, wherever the job has moved to. */
  readonly focus?: string;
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

const time = z.pipe(
  z.string(),
  z.transform((given, { issues }) => {
    const parsed = parseTime(given);
    if (!parsed) issues.push({ code: 'custom', input: given, message: `must be ${TIME_HELP}` });
    return parsed ?? z.NEVER;
  }),
);

/** Every query parameter of the API. An error's message follows the parameter's name. */
export const PARAMETERS = {
  at: describe(z.optional(time), `Rewinds to ${TIME_HELP}.`),
  limit: z._default(wholeNumber(0, MAX_PAGE_SIZE), PAGE_SIZE),
  offset: z._default(wholeNumber(0, 1e9), 0),
  focus: text("A job's id. The page that holds it is given, whatever the offset."),
  capacity: wholeNumber(-1, MAX_CAPACITY, 'is required, as in ?capacity=4'),
  hours: describe(
    z.optional(wholeNumber(1, HOURS_IN_A_YEAR)),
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
  reason: z.optional(z.enum(REASONS, `must be one of: ${REASONS.join(', ')}`)),
  find: text(
    "Words that must each be a pull number, or part of a job's name, context, repository, author, type or cluster.",
  ),
};

export type ParameterName = keyof typeof PARAMETERS;

/** The parsed query. An endpoint has only the parameters that it declares. */
export type Query = z.infer<z.ZodMiniObject<typeof PARAMETERS>>;

export const listRequest = (query: Query): ListRequest => ({
  filters: Object.fromEntries(FILTERS.map((name) => [name, query[name]])),
  limit: query.limit,
  offset: query.offset,
  focus: query.focus,
});
