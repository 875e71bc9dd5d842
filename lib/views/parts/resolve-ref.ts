import type { Filters } from '@/lib/api/parameters';
import { jobPath, pullPath, queuePath, withQuery } from '@/lib/api/paths';
import type { Pull } from '@/lib/api/rows';
import { type PullAddress, byUrgency, runsOfPull, sameText } from '@/lib/diagnosis/pull-runs';
import { isActive, isWaiting } from '@/lib/domain/job';
import type { ShownJob, VisibleJob } from '@/lib/visibility/shown-job';
import type { NamedLine } from '@/lib/visibility/shown-line';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { ID_PREFIX_LENGTH, bareLink } from '@/lib/visibility/visible-search';
import { filtered, matchesWildcard } from './filters';
import { pullsOf } from './job-rows';
import { type Interpretation, interpretationsOf } from './parse-ref';

const RECENT_RUNS = 10;
/** A pattern such as `*` matches every name, and no list shows the runs of more than this many. */
const MOST_NAMES = 200;

export interface Matches {
  readonly queues: readonly NamedLine[];
  readonly pulls: readonly Pull[];
  readonly jobs: readonly ShownJob[];
  /** The one page that shows it all, if there is one. */
  readonly path: string | null;
}

export const isFound = ({ queues, pulls, jobs, path }: Matches): boolean =>
  path !== null || queues.length + pulls.length + jobs.length > 0;

function matchesOf({ queues = [], pulls = [], jobs = [] }: Partial<Matches>): Matches {
  const paths = [
    ...queues.map(({ name }) => queuePath(name)),
    ...pulls.map(pullPath),
    ...jobs.slice(0, 2).map(({ id }) => jobPath(id)),
  ];
  return { queues, pulls, jobs, path: paths.length === 1 ? (paths[0] as string) : null };
}

const NOTHING = matchesOf({});

/** The pull request as its newest jobs describe it. */
export function describePull(
  jobs: readonly VisibleJob[],
  { org, repo, number }: PullAddress,
): Pull | undefined {
  const mentions = jobs
    .toSorted((a, b) => b.createdAt - a.createdAt)
    .flatMap(pullsOf)
    .filter((pull) => pull.number === number && sameText(pull.org, org) && sameText(pull.repo, repo));
  return mentions.find(({ title, url }) => title && url) ?? mentions.find(({ url }) => url) ?? mentions[0];
}

function activeElseRecent(runs: readonly ShownJob[]): ShownJob[] {
  const sorted = [...new Set(runs)].sort(byUrgency);
  return sorted.some(isActive) ? sorted.filter(isActive) : sorted.slice(0, RECENT_RUNS);
}

const activeJobs = (prow: VisibleProw): ShownJob[] => [...prow.waiting(), ...prow.running()];

/** The active runs whose lower-case name passes a test or, with none, some finished ones. */
function runsNamed(prow: VisibleProw, wanted: (name: string) => boolean): ShownJob[] {
  const active = activeJobs(prow).filter((job) => job.visible && wanted(job.name.toLowerCase()));
  if (active.length > 0) return active;
  const names = prow.search.keys('name', wanted).slice(0, MOST_NAMES);
  return names.flatMap((name) => prow.search.find('name', name));
}

function matchName(prow: VisibleProw, name: string): Matches {
  const { search } = prow;
  const job = search.byId(name);
  if (job) return matchesOf({ jobs: [job] });
  const queue = prow.queue(name);
  const runs = search.find('name', name).filter((run) => run.name === name);
  if (queue || runs.length > 0)
    return matchesOf({ queues: queue ? [queue] : [], jobs: activeElseRecent(runs) });
  const others = name.includes('*')
    ? runsNamed(prow, (other) => matchesWildcard(other, name.toLowerCase()))
    : search.find('context', name);
  if (others.length > 0 || name.length < ID_PREFIX_LENGTH)
    return matchesOf({ jobs: activeElseRecent(others) });
  const byPrefix = search
    .find('idPrefix', name.slice(0, ID_PREFIX_LENGTH))
    .filter(({ id }) => id.startsWith(name));
  return matchesOf({ jobs: byPrefix.sort(byUrgency) });
}

function matchPull(prow: VisibleProw, { org, repo, number }: Interpretation & { kind: 'pull' }): Matches {
  const jobs = prow.search.find('pullNumber', String(number));
  const addresses = jobs
    .flatMap(pullsOf)
    .filter((pull) => pull.number === number)
    .filter((pull) => (!org || sameText(pull.org, org)) && (!repo || sameText(pull.repo, repo)));
  const distinct = new Map(addresses.map((pull) => [pullPath(pull).toLowerCase(), pull]));
  return matchesOf({ pulls: [...distinct.values()].flatMap((pull) => describePull(jobs, pull) ?? []) });
}

/** For hosts whose URLs have no fixed shape: the links that the jobs themselves carry, or any page under one. */
function matchLink(prow: VisibleProw, link: string): Matches {
  const segments = bareLink(link)
    .replace(/\.(diff|patch)$/, '')
    .split('/');
  for (let length = segments.length; length > 1; length--) {
    const own = segments.slice(0, length).join('/');
    const pulls = prow.search.find('pullLink', own).flatMap(pullsOf);
    const pull = pulls.find(({ url }) => url && bareLink(url) === own);
    if (pull) return matchesOf({ pulls: [pull] });
  }
  return NOTHING;
}

/** The jobs that could pass Deck's filters, from the narrowest index that applies. */
function candidatesFor(prow: VisibleProw, { pull, job, author, repo, state }: Filters): ShownJob[] {
  const { search } = prow;
  const indexed = pull
    ? search.find('pullNumber', pull)
    : job && !job.includes('*')
      ? search.find('name', job)
      : author
        ? search.find('author', author)
        : repo
          ? search.find('repo', repo)
          : null;
  if (indexed) return indexed;
  return state && !['triggered', 'scheduling', 'pending'].includes(state)
    ? search.find('state', state)
    : activeJobs(prow);
}

/** A Deck page with filters. Every one of them applies. */
function matchFilters(prow: VisibleProw, filters: Filters): Matches {
  const { repo, pull, ...others } = filters;
  const jobs = activeElseRecent(filtered(prow, candidatesFor(prow, filters), filters));
  const [org = '', ...rest] = repo?.split('/') ?? [];
  const address = { org, repo: rest.join('/'), number: Number(pull) };
  const ofPull = filters.job ? undefined : describePull(runsOfPull(prow, address), address);
  if (ofPull) {
    const narrowed = Object.keys(others).length > 0;
    return {
      ...matchesOf(narrowed ? { jobs } : { pulls: [ofPull] }),
      path: withQuery(pullPath(ofPull), others),
    };
  }
  const namesOneJob = filters.job !== undefined && !filters.job.includes('*');
  if (jobs.length === 0 && (namesOneJob || (repo && pull))) return NOTHING;
  // The waiting list would come up empty for jobs that only run or have ended, so those are listed here.
  const wantsWaiting =
    jobs.length === 0 ? !filters.state || filters.state === 'triggered' : jobs.some(isWaiting);
  if (!wantsWaiting || (namesOneJob && jobs.length === 1)) return matchesOf({ jobs });
  return { ...matchesOf({ jobs }), path: withQuery('/waiting', filters) };
}

/** Leads where Deck's filter for the repository does. Only a visible job makes a repository known. */
function matchRepo(prow: VisibleProw, name: string): Matches {
  const jobs = prow.search.find('repo', name);
  const fullNames = jobs
    .flatMap(({ refs }) => refs)
    .filter(({ org, repo }) => sameText(repo, name) || sameText(`${org}/${repo}`, name))
    .map(({ org, repo }) => `${org}/${repo}`);
  const [repo] = fullNames;
  return repo && fullNames.every((other) => sameText(other, repo))
    ? matchFilters(prow, { repo })
    : matchesOf({ jobs: activeElseRecent(jobs) });
}

function match(prow: VisibleProw, meaning: Interpretation): Matches {
  switch (meaning.kind) {
    case 'name':
      return matchName(prow, meaning.name);
    case 'build':
      return matchesOf({
        jobs: prow.search.find('buildId', meaning.buildId).filter(({ name }) => name === meaning.job),
      });
    case 'pull':
      return matchPull(prow, meaning);
    case 'filters':
      return matchFilters(prow, meaning.filters);
    case 'author':
      return matchesOf({ jobs: activeElseRecent(prow.search.find('author', meaning.author)) });
    case 'repo':
      return matchRepo(prow, meaning.repo);
    case 'link':
      return matchLink(prow, meaning.link);
  }
}

/** What a REF leads to. A build is tried first, as its URL also holds the job's name and the pull request. */
export function resolveRef(prow: VisibleProw, ref: string): Matches {
  const isBuild = ({ kind }: Interpretation): number => Number(kind === 'build');
  for (const meaning of interpretationsOf(ref).sort((a, b) => isBuild(b) - isBuild(a))) {
    const matches = match(prow, meaning);
    if (isFound(matches)) return matches;
  }
  return NOTHING;
}

/** What someone may have meant by a REF that matches nothing: part of a name, or a job named in a link. */
export function suggestFor(prow: VisibleProw, ref: string): Matches {
  const part = ref.trim().toLowerCase();
  if (part.length < 2) return NOTHING;
  const named = new Set(
    interpretationsOf(ref).flatMap((meaning) =>
      meaning.kind === 'build' ? [meaning.job.toLowerCase()] : [],
    ),
  );
  const related = (['author', 'pullNumber'] as const).flatMap((index) => prow.search.find(index, part));
  return {
    ...NOTHING,
    queues: prow.queues().filter(({ name }) => name.toLowerCase().includes(part)),
    jobs: activeElseRecent([
      ...runsNamed(prow, (name) => named.has(name) || name.includes(part)),
      ...related.filter(isActive),
    ]),
  };
}

/** How a REF that matches nothing was understood. It repeats no part of it, so a miss is the same for any guess. */
export function understoodAs(ref: string): string {
  const meanings = interpretationsOf(ref);
  const has = (kind: Interpretation['kind']): boolean => meanings.some((meaning) => meaning.kind === kind);
  if (
    meanings.some((meaning) => meaning.kind === 'build' && /^\d{4,}$/.test(meaning.buildId)) &&
    !has('pull')
  )
    return "Berth read this as a job's name and build id, and knows no such run.";
  if (has('pull')) return 'Berth read this as a pull request, and knows no job of it.';
  if (has('filters')) return "Berth read this as Deck's filters, and no job passes them all.";
  if (has('author')) return "Berth read this as a pull request's author, and knows no job of theirs.";
  if (/^\W*https?:\/\//i.test(ref))
    return 'Berth read this as a link, and it leads to no job, pull request or repository that Berth knows.';
  if (/[[\]{}?]/.test(ref)) return 'No job has this name. The only wildcard is *, which stands for anything.';
  if (ref.includes('*')) return 'Berth read this as a pattern for whole job names, and none fits.';
  return 'Berth read this as the name of a ProwJob, a job, a status context, a queue or a repository, and none has that name.';
}
