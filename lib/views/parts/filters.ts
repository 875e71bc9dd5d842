import type { Filters } from '@/lib/api/parameters';
import { sameText } from '@/lib/diagnosis/pull-runs';
import type { ShownJob, VisibleJob } from '@/lib/visibility/shown-job';
import type { VisibleProw } from '@/lib/visibility/visible-prow';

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

/** Typed text: each word must be a pull number, `pod:STATE`, or part of something that the job's row shows, in any case. */
function matchesWords(prow: VisibleProw, job: VisibleJob, words: string): boolean {
  const { name, context, type, cluster, refs } = job;
  const texts = [
    name,
    context ?? '',
    type,
    cluster,
    ...refs.flatMap(({ org, repo, pulls }) => [
      `${org}/${repo}`,
      ...pulls.map(({ author }) => `@${author ?? ''}`),
    ]),
  ].map((text) => text.toLowerCase());
  const hasPull = (repo: string, number: string): boolean =>
    refs.some(
      (one) =>
        `/${one.org}/${one.repo}`.toLowerCase().endsWith(repo && `/${repo}`) &&
        one.pulls.some((pull) => String(pull.number) === number),
    );
  return words
    .toLowerCase()
    .split(/\s+/)
    .every((word) => {
      if (word.startsWith('pod:')) return word === `pod:${prow.pods.of(job)?.state}`;
      const [, repo = '', number] = /^(?:(.*)#)?(\d+)$/.exec(word) ?? [];
      return (number && hasPull(repo, number)) || texts.some((text) => matchesWildcard(text, `*${word}*`));
    });
}

function matchesFilters(prow: VisibleProw, job: ShownJob, filters: Filters): boolean {
  const { state, queue, reason, repo, type, pull, author, job: pattern, cluster, find } = filters;
  if ((state && job.state !== state) || (queue && job.queue !== queue)) return false;
  if (reason && prow.verdictOf(job)?.reason !== reason) return false;
  if (!(repo || type || pull || author || pattern || cluster || find)) return true;
  if (!job.visible) return false;
  if ((type && job.type !== type) || (cluster && job.cluster !== cluster)) return false;
  if ((find && !matchesWords(prow, job, find)) || (pattern && !matchesWildcard(job.name, pattern)))
    return false;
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

export const filtered = <Job extends ShownJob>(
  prow: VisibleProw,
  jobs: readonly Job[],
  filters: Filters,
): readonly Job[] => (hasFilters(filters) ? jobs.filter((job) => matchesFilters(prow, job, filters)) : jobs);
