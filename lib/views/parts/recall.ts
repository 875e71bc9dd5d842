import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { interpretationsOf } from './parse-ref';
import { type Matches, isFound, resolveRef } from './resolve-ref';

// Sinker removes jobs, and links to them live on. These fetch such jobs from the store before they are looked for.

/** Adds a pull request's older runs. Its live ones are not kept waiting for them. */
export function recallPull(prow: VisibleProw, repo: string, number: number): Promise<void> {
  if (!Number.isSafeInteger(number)) return Promise.resolve();
  const hasRuns = prow.search
    .find('pullNumber', String(number))
    .some(({ refs }) => refs.some((own) => own.repo.toLowerCase() === repo.toLowerCase()));
  return prow.search.recall({ by: 'pull', repo, number }, hasRuns);
}

/** A job's limit is known from its last run. */
export async function recallLimit(prow: VisibleProw, name: string): Promise<void> {
  if (!prow.jobLimit(name)) await prow.search.recall({ by: 'name', value: name });
}

/** What a REF leads to, among the source's jobs or else among the stored ones. */
export async function resolveOrRecall(prow: VisibleProw, ref: string): Promise<Matches> {
  const { search } = prow;
  const meanings = interpretationsOf(ref);
  const live = resolveRef(prow, ref);
  // A link to an old build also names a job and a pull request, which may have newer runs.
  const builds = meanings.flatMap((meaning) => (meaning.kind === 'build' ? [meaning.buildId] : []));
  if (isFound(live) && builds.every((id) => search.find('buildId', id).length > 0)) return live;
  for (const meaning of meanings) {
    if (meaning.kind === 'build')
      await search.recall({ by: 'buildId', value: meaning.buildId }, isFound(live));
    if (isFound(live)) continue;
    if (meaning.kind === 'pull' && meaning.repo) await recallPull(prow, meaning.repo, meaning.number);
    if (meaning.kind === 'name') {
      await search.recallId(meaning.name);
      await search.recall({ by: 'name', value: meaning.name });
    }
    if (meaning.kind === 'filters') {
      const { job, repo, pull } = meaning.filters;
      if (repo && pull) await recallPull(prow, repo.slice(repo.indexOf('/') + 1), Number(pull));
      else if (job) await search.recall({ by: 'name', value: job });
    }
  }
  return resolveRef(prow, ref);
}
