import { createHash, randomUUID } from 'node:crypto';
import type { CheckState } from '@/lib/check/report';
import { oncePer } from '@/lib/domain/collections';
import type { Job } from '@/lib/domain/job';
import { namesInComment, reposOfPath } from '@/lib/domain/mentions';
import type { ProwConfig } from '@/lib/domain/prow-config';
import { type Audience, type Subject, isVisible } from '@/lib/domain/visibility';
import type { Archive } from './archive';

export interface Privacy {
  readonly shows: (subject: Subject) => boolean;
  /** The id that readers see. */
  readonly idOf: (job: Job) => string;
  readonly byAge: (a: Job, b: Job) => number;
  /** Whether a path stands for a hidden repository, or may. */
  readonly withholdsFile: (text: string) => boolean;
  /** The same for what a person wrote, who may call a repository by its short name. */
  readonly withholdsComment: (text: string) => boolean;
}

export const OPAQUE_PREFIX = 'hidden-';

/** Without a uid only the name is left to hash, and an unsalted hash of it would confirm a guess. */
const SALT = randomUUID();

const opaqueId = oncePer((job: Job) => {
  const digest = createHash('sha256').update(job.uid === job.id ? SALT + job.id : job.uid);
  return OPAQUE_PREFIX + digest.digest('hex').slice(0, 16);
});

interface Secrets {
  readonly repos: ReadonlySet<string>;
  readonly names: ReadonlySet<string>;
}

const secretsCache = new WeakMap<Archive, Secrets>();

export function privacyFor(
  config: ProwConfig,
  audience: Audience,
  archive: Archive,
  check: CheckState,
): Privacy {
  const hiddenRepos = new Set(config.hiddenRepos);
  const shows = (subject: Subject): boolean => isVisible(subject, audience, hiddenRepos);
  const idOf = (job: Job): string => (shows(job) ? job.id : opaqueId(job));

  const secrets = (): Secrets => {
    const known = secretsCache.get(archive) ?? findSecrets(archive.jobs, shows, config, audience);
    secretsCache.set(archive, known);
    return known;
  };

  const withholdsFile = (file: string): boolean => {
    // Until the job tree has loaded, any repository may turn out to be private.
    if (!check.report?.subjectsOfFile(file).every(shows)) return true;
    const { repos } = secrets();
    return reposOfPath(file).some(({ org, repo }) => repos.has(org) || repos.has(`${org}/${repo}`));
  };

  return {
    shows,
    idOf,
    byAge: (a, b) => a.createdAt - b.createdAt || (idOf(a) < idOf(b) ? -1 : 1),
    withholdsFile,
    withholdsComment: (text) =>
      namesInComment(text).some(
        (name) => !check.report?.subjectsOfName(name).every(shows) || secrets().names.has(name),
      ),
  };
}

/** The config's hidden repositories, other tenants' repositories, and names that only hidden jobs have. */
function findSecrets(
  jobs: readonly Job[],
  shows: Privacy['shows'],
  config: ProwConfig,
  audience: Audience,
): Secrets {
  const seesHidden = audience.kind === 'show-hidden' || audience.kind === 'hidden-only';
  const tenantRepos = new Set<string>();
  const jobNames = new Set<string>();
  for (const job of jobs) {
    if (shows(job)) continue;
    jobNames.add(job.name);
    const [refs] = job.refs;
    if (refs && job.tenant) tenantRepos.add(`${refs.org}/${refs.repo}`);
  }
  for (const job of jobNames.size > 0 ? jobs : []) {
    if (!shows(job)) continue;
    jobNames.delete(job.name);
    if (tenantRepos.size > 0) for (const { org, repo } of job.refs) tenantRepos.delete(`${org}/${repo}`);
  }
  const repos = [...(seesHidden ? [] : config.hiddenRepos), ...tenantRepos];
  const shortNames = repos.map((name) => name.slice(name.indexOf('/') + 1));
  const names = [...repos, ...shortNames, ...jobNames].map((name) => name.toLowerCase());
  return { repos: new Set(repos), names: new Set(names) };
}
