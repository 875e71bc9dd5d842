import { dirname } from 'node:path';
import { groupBy, lazy } from '@/lib/domain/collections';
import { DEFAULT_TENANT, type Subject, isVisible } from '@/lib/domain/visibility';
import type { ParsedFiles } from './read/all';
import type { HidingRules, ParsedFile } from './read/files';
import { type JobDefinition, refOf } from './read/jobs';
import type { ProwgenPrivacy, Test } from './read/tests';
import {
  type Named,
  type SubjectLookups,
  type SubjectTables,
  UNKNOWN_TENANT,
  byName,
  subjectLookups,
} from './subject-tables';

/** Tells who may see each thing that a report names. */
export interface SubjectIndex extends SubjectLookups {
  readonly ofJob: (job: JobDefinition) => Subject;
  readonly ofTest: (test: Test) => Subject;
  readonly tables: () => SubjectTables;
  readonly isPublic: (subject: Subject) => boolean;
}

interface Definitions {
  /** Null if they cannot be read, so that nothing is known to be public. */
  readonly hiding: HidingRules | null;
  readonly mainPath?: string;
  readonly suffix?: string;
  readonly parsed?: Pick<ParsedFiles, 'jobs' | 'tests' | 'prowgen'>;
  readonly jobs?: readonly JobDefinition[];
  readonly tests?: readonly Test[];
}

const SETS_HIDDEN = /\b(hidden|private)["']?:\s*(true|yes|on)\b/i;
const NO_FILES = { jobs: [], tests: [], prowgen: [] };

/** What the text of a file that does not parse shows of the jobs in it. */
interface BrokenFile {
  readonly path: string;
  /** Set if any job in it may be restricted. */
  readonly subject: Subject | null;
  /** The repositories that its keys and its folder name. */
  readonly repos: readonly string[];
}

function scanBrokenFile({ path, text }: ParsedFile<unknown>): BrokenFile {
  const hidden = text === null || SETS_HIDDEN.test(text);
  const tenant = text?.includes('tenant_id') ? UNKNOWN_TENANT : null;
  const keys = [...(text ?? '').matchAll(/^ {0,4}["']?([^\s"']{1,300})["']?:(?=\s|$)/gm)].map(
    ([, key = '']) => key,
  );
  return {
    path,
    subject: hidden || tenant ? { hidden, tenant, refs: [] } : null,
    repos: [...keys, path.split('/').slice(-3, -1).join('/')]
      .filter((name) => name.includes('/'))
      .map(withoutScheme),
  };
}

const withoutScheme = (repo: string): string => repo.replace(/^https?:\/\//, '');
const shortNameOf = (repo: string): string => repo.slice(repo.lastIndexOf('/') + 1);

function tenantOf(
  hiding: HidingRules | null,
  repo: string,
  cluster: string,
  own: string | null,
): string | null {
  // Prow also matches a Gerrit repository by the host that serves its code, which lacks `-review`.
  const codeName = withoutScheme(repo).replace(/^([^./]*)-review(?=\.)/, '$1');
  const filters = ['', repo, codeName, codeName.split('/')[0]];
  const rule = hiding?.tenantRules.findLast(
    (entry) => filters.includes(entry.repo) && ['', cluster].includes(entry.cluster),
  );
  const tenant = own ?? (hiding ? (rule?.tenant ?? DEFAULT_TENANT) : UNKNOWN_TENANT);
  return tenant === DEFAULT_TENANT ? null : tenant;
}

export function indexSubjects(definitions: Definitions): SubjectIndex {
  const { hiding, mainPath, suffix, parsed = NO_FILES, jobs = [], tests = [] } = definitions;
  const hiddenRepos = new Set(hiding?.hiddenRepos);
  const folderPrivacy = new Map(parsed.prowgen.map(({ path, value }) => [dirname(path), value]));

  const isPublic = (subject: Subject): boolean => isVisible(subject, { kind: 'public' }, hiddenRepos);

  // The reader may still go by an older config, whose `hidden_repos` lacks what these files add.
  const inHiddenRepo = (refs: Subject['refs']): boolean => !isPublic({ hidden: false, tenant: null, refs });

  const ofRepo = (repo: string, hidden: boolean, cluster = 'default'): Subject => ({
    hidden: hidden || inHiddenRepo([refOf(repo)]),
    tenant: tenantOf(hiding, repo, cluster, null),
    refs: [refOf(repo)],
  });

  const ofJob = ({ hidden, repo, cluster, ownTenant, refs }: JobDefinition): Subject => ({
    hidden: hidden || inHiddenRepo(refs),
    tenant: tenantOf(hiding, repo ?? '', cluster, ownTenant),
    refs,
  });

  /** prowgen unites the settings of a config with the `.config.prowgen` of its repository and of its org. */
  function ofTest({ org, repo, privacy, place }: Test): Subject {
    const folders = [dirname(place.file), dirname(dirname(place.file))].map((path) =>
      folderPrivacy.get(path),
    );
    const any = (setting: keyof ProwgenPrivacy): boolean =>
      [privacy, ...folders].some((level) => level?.[setting]);
    return ofRepo(`${org}/${repo}`, folders.includes(null) || (any('private') && !any('expose')));
  }

  /** The names under which nothing public is defined. */
  function restricted<Item>(
    items: readonly Item[],
    nameOf: (item: Item) => string | null,
    subjectOf: (item: Item) => Subject,
  ): Named[] {
    return [...groupBy(items, nameOf)].flatMap(([name, group]): Named[] =>
      group.some((item) => isPublic(subjectOf(item))) ? [] : [[name, subjectOf(group[0] as Item)]],
    );
  }

  const publicRepos = lazy(
    () => new Set(jobs.flatMap((job) => (job.repo && isPublic(ofJob(job)) ? withoutScheme(job.repo) : []))),
  );
  const brokenFiles = [...parsed.jobs, ...parsed.tests, ...parsed.prowgen]
    .filter(({ errors }) => errors.length > 0)
    .map(scanBrokenFile);

  const restrictedRepos = lazy(() =>
    [
      ...[...hiddenRepos].map((repo): Named => [repo, ofRepo(repo, true)]),
      ...(hiding?.tenantRules ?? [])
        .map(({ repo, cluster }): Named => [repo, ofRepo(repo, false, cluster)])
        .filter(([repo, { tenant }]) => repo !== '' && tenant !== null),
      ...restricted(jobs, ({ repo }) => repo, ofJob),
      ...restricted(tests, ({ org, repo }) => `${org}/${repo}`, ofTest),
      // Breaking the only file of a hidden repository must not make the repository public.
      ...brokenFiles.flatMap(({ subject, repos }) =>
        repos.flatMap((repo): Named[] => (subject && !publicRepos().has(repo) ? [[repo, subject]] : [])),
      ),
    ].map(([repo, subject]): Named => [withoutScheme(repo), subject]),
  );
  const repoLookup = lazy(() => byName(restrictedRepos()));

  const restrictedNames = (): Named[] => {
    const publicShortNames = new Set(
      [...publicRepos()].filter((repo) => repoLookup()(repo).length === 0).map(shortNameOf),
    );
    const otherSpellings = restrictedRepos().flatMap(([repo, subject]): Named[] => {
      if (!repo.includes('/')) return [];
      const short = publicShortNames.has(shortNameOf(repo)) ? [] : [shortNameOf(repo)];
      return [repo.replaceAll('/', '-'), ...short].map((name) => [name, subject]);
    });
    return [...restrictedRepos(), ...otherSpellings, ...restricted(jobs, ({ name }) => name, ofJob)];
  };

  const restrictedFiles = (): Named[] => [
    ...restricted(jobs, ({ place }) => place.file, ofJob),
    ...brokenFiles.flatMap(({ path, subject, repos }) =>
      [...(subject ? [subject] : []), ...repos.flatMap(repoLookup())].map((one): Named => [path, one]),
    ),
  ];

  const tables = lazy((): SubjectTables => ({
    mainPath,
    suffix,
    restricted: hiding && { repos: restrictedRepos(), names: restrictedNames(), files: restrictedFiles() },
  }));
  return { ofJob, ofTest, isPublic, tables, ...subjectLookups(tables) };
}

/** Up to `limit` jobs to name: public ones if there are any, so that the most people may see the finding. */
export function leastRestricted(
  jobs: readonly JobDefinition[],
  { ofJob, isPublic }: SubjectIndex,
  limit: number,
): JobDefinition[] {
  const open: JobDefinition[] = [];
  for (const job of jobs) if (isPublic(ofJob(job)) && open.push(job) === limit) break;
  return open.length > 0 ? open : jobs.slice(0, limit);
}
