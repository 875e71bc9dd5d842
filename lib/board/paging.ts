import type { Filters, ListRequest } from '@/lib/api/parameters';
import type { JobPage } from '@/lib/api/rows';
import type { Job } from '@/lib/domain/job';
import type { Board } from './board';
import { jobRow } from './job-rows';

export const sameText = (a: string | null, b: string): boolean => a?.toLowerCase() === b.toLowerCase();

/** Deck's job filter: the whole name, where `*` stands for anything. No regular expression, so no backtracking. */
export function matchesWildcard(name: string, pattern: string): boolean {
  const [head = '', ...rest] = pattern.split('*');
  const tail = rest.pop();
  if (tail === undefined) return name === head;
  if (!name.startsWith(head)) return false;
  let position = head.length;
  for (const part of rest) {
    const found = name.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return name.length - tail.length >= position && name.endsWith(tail);
}

function matchesWords({ name, type, cluster, refs }: Job, words: string): boolean {
  const pulls = refs.flatMap((one) => one.pulls);
  const texts = [
    name,
    type,
    cluster,
    ...refs.map(({ org, repo }) => `${org}/${repo}`),
    ...pulls.map(({ author }) => author ?? ''),
  ];
  return words
    .toLowerCase()
    .split(/\s+/)
    .every(
      (word) =>
        pulls.some(({ number }) => word === `#${number}` || word === `${number}`) ||
        texts.some((text) => matchesWildcard(text.toLowerCase(), `*${word}*`)),
    );
}

export function matches(board: Board, job: Job, filters: Filters): boolean {
  const { state, queue, reason, repo, type, pull, author, job: pattern, cluster, find } = filters;
  if (state && job.state !== state) return false;
  if (queue && job.queue !== queue) return false;
  if (reason && board.verdictOf(job)?.reason !== reason) return false;
  if (!(repo || type || pull || author || pattern || cluster || find)) return true;
  // Matching a hidden job would confirm a guess about it.
  if (!board.privacy.shows(job)) return false;
  if ((type && job.type !== type) || (cluster && job.cluster !== cluster)) return false;
  if (find && !matchesWords(job, find)) return false;
  if (pattern && !matchesWildcard(job.name, pattern)) return false;
  if (!(repo || pull || author)) return true;
  return job.refs.some(
    (refs) =>
      (!repo || sameText(`${refs.org}/${refs.repo}`, repo)) &&
      (!(pull || author) ||
        refs.pulls.some(
          (one) => (!pull || String(one.number) === pull) && (!author || sameText(one.author, author)),
        )),
  );
}

export const hasFilters = (filters: Filters): boolean => Object.values(filters).some(Boolean);

export function pageOf<Item, Row>(
  items: readonly Item[],
  { limit, offset }: Pick<ListRequest, 'limit' | 'offset'>,
  toRow: (item: Item) => Row,
): Omit<JobPage, 'items'> & { items: Row[] } {
  const rows = items.slice(offset, offset + limit).map(toRow);
  return { total: items.length, matched: items.length, limit, offset, items: rows };
}

/** Filters choose which rows are shown, and never change a position, reason or total. */
export function jobPage(board: Board, jobs: readonly Job[], request: ListRequest): JobPage {
  const { filters, limit, focus } = request;
  const matching = hasFilters(filters) ? jobs.filter((job) => matches(board, job, filters)) : jobs;
  const focused = focus ? matching.findIndex((job) => board.privacy.idOf(job) === focus) : -1;
  const offset = focused < 0 || limit === 0 ? request.offset : focused - (focused % limit);
  return { ...pageOf(matching, { limit, offset }, (job) => jobRow(board, job)), total: jobs.length };
}
