import type { Suggestions } from '@/lib/api/answers';
import { pullName } from '@/lib/api/format';
import { linePath, pullPath, withQuery } from '@/lib/api/paths';
import { groupBy } from '@/lib/domain/collections';
import { isRunning } from '@/lib/domain/job';
import { type VisibleJob, isVisibleJob } from '@/lib/visibility/shown-job';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { contextOf } from './parts/context';
import { matchesWildcard } from './parts/filters';
import { pullsOf, repoOf } from './parts/job-rows';
import { resolveRef } from './parts/resolve-ref';

const MOST_ITEMS = 10;
const MOST_OF_A_KIND = 4;

type Item = Suggestions['items'][number];

const countsText = (running: number, waiting: number): string =>
  [running > 0 && `${running} running`, waiting > 0 && `${waiting} waiting`].filter(Boolean).join(', ') ||
  'idle';

function jobCountsText(jobs: readonly VisibleJob[]): string {
  const running = jobs.filter(isRunning).length;
  return countsText(running, jobs.length - running);
}

const searchPath = (ref: string): string => withQuery('/go', { q: ref });

/** What a half-typed search may lead to: lines, and what active jobs are for. It asks for no forecast. */
export function suggestionsView(prow: VisibleProw, text: string): Suggestions {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const fits = (label: string): boolean =>
    words.every((word) => matchesWildcard(label.toLowerCase(), `*${word}*`));
  const prefixRank = ({ label }: Item): number => Number(label.toLowerCase().startsWith(words[0] ?? ''));
  const best = (items: Item[]): Item[] =>
    items.sort((a, b) => prefixRank(b) - prefixRank(a)).slice(0, MOST_OF_A_KIND);
  if (words.length === 0) return { ...contextOf(prow), items: [] };

  const active = [...prow.waiting(), ...prow.running()].filter(isVisibleJob);
  const groups = (keyOf: (job: VisibleJob) => string | null): [string, VisibleJob[]][] =>
    [...groupBy(active, keyOf)].sort(([, a], [, b]) => b.length - a.length);
  const lines = [...prow.queues(), ...prow.jobLimits()].flatMap(
    ({ kind, name, runningCount, waitingCount }): Item[] =>
      name !== null && fits(name)
        ? [
            {
              kind: kind === 'queue' ? kind : 'limit',
              label: name,
              detail: countsText(runningCount, waitingCount),
              path: linePath({ kind, name }),
            },
          ]
        : [],
  );
  const activePulls = active.flatMap(pullsOf).filter((pull) => fits(`${pullName(pull)} ${pull.title ?? ''}`));
  const pulls = [...resolveRef(prow, text).pulls, ...activePulls].map((pull): Item => ({
    kind: 'pull',
    label: pullName(pull),
    detail: pull.title ?? '',
    path: pullPath(pull),
  }));
  const named = (
    kind: Item['kind'],
    keyOf: (job: VisibleJob) => string | null,
    pathOf: (label: string) => string,
  ): Item[] =>
    groups(keyOf)
      .filter(([label]) => fits(label))
      .map(([label, jobs]) => ({ kind, label, detail: jobCountsText(jobs), path: pathOf(label) }));
  const kinds = [
    lines,
    [...new Map(pulls.map((item) => [item.path, item])).values()],
    named('job', ({ name, maxConcurrency }) => (maxConcurrency > 0 ? null : name), searchPath),
    named('repo', repoOf, (repo) => searchPath(withQuery('/', { repo }))),
    named(
      'author',
      (job) => pullsOf(job).flatMap(({ author }) => (author ? `@${author}` : []))[0] ?? null,
      searchPath,
    ),
  ];
  return { ...contextOf(prow), items: kinds.flatMap(best).slice(0, MOST_ITEMS) };
}
