/** Deck's filter names, then Berth's own. */
export const FILTERS = [
  'repo',
  'type',
  'pull',
  'author',
  'job',
  'state',
  'cluster',
  'queue',
  'reason',
  'find',
] as const;
export type FilterName = (typeof FILTERS)[number];
export type Filters = Readonly<Partial<Record<FilterName, string>>>;

export const PAGE_SIZE = 100;
export const MAX_PAGE_SIZE = 1000;

export const PAGING = ['limit', 'offset'] as const;
export const JOB_LIST = [...FILTERS, ...PAGING, 'focus'] as const;

export interface ListRequest {
  readonly filters: Filters;
  readonly limit: number;
  readonly offset: number;
  /** A job's id. Its page is given, wherever the job has moved to. */
  readonly focus?: string;
}
