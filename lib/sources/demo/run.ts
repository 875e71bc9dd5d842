import { hash } from 'node:crypto';
import { toTimestamp } from '@/lib/domain/time';
import { type Definition, ORG, PULL_TITLES } from './catalog';

export interface PullRequest {
  readonly number: number;
  readonly author: string;
  readonly title: string;
}

/** What a trigger creates, and how it will end. When it starts is left to Plank. */
export interface Run {
  readonly id: string;
  readonly uid: string;
  readonly definition: Definition;
  /** Several make a batch. */
  readonly pulls: readonly PullRequest[];
  readonly createdAt: number;
  readonly passes: boolean;
  /** Plank's description, for a run that it ends in `error`. */
  readonly error?: string;
  readonly endsAt: (startedAt: number) => number;
  /** When a newer push aborts it, if it is still active then. */
  readonly supersededAt: number;
}

export interface Progress {
  readonly state: keyof typeof DESCRIPTIONS;
  readonly startedAt?: number;
  readonly completedAt?: number;
}

const DESCRIPTIONS = {
  triggered: undefined,
  pending: 'Job triggered.',
  success: 'Job succeeded.',
  failure: 'Job failed.',
  error: undefined,
  aborted: 'Aborted as the newer version of this job is running.',
};

export function pullRequest(repo: string, number: number): PullRequest {
  const titles = PULL_TITLES[repo] ?? [];
  const title = titles[number % titles.length] ?? '';
  return { number, title, author: title.startsWith('Bump') ? 'release-bot' : `dev-${1 + (number % 23)}` };
}

/** The run as the API server would hold it. */
export function toProwJob(run: Run, progress: Progress, namespace: string): object {
  const { name, type, repo, cluster, context, queue, maxConcurrency } = run.definition;
  const rehearsed = /^rehearse-(\d+)-/.exec(name)?.[1];
  const repoLink = `https://git.example.org/${ORG}/${repo}`;
  const pulls = run.pulls.map((pull) => ({
    ...pull,
    link: `${repoLink}/pull/${pull.number}`,
    // The jobs of one push are created in the same second, so they share a commit.
    sha: hash('sha1', `${repo} ${pull.number} ${run.createdAt}`),
  }));
  const isBatch = pulls.length > 1;
  const refs = { org: ORG, repo, repo_link: repoLink, base_ref: 'main', pulls };
  const created = toTimestamp(run.createdAt);
  return {
    apiVersion: 'prow.k8s.io/v1',
    kind: 'ProwJob',
    metadata: {
      name: run.id,
      uid: run.uid,
      namespace,
      creationTimestamp: created,
      labels: {
        ...(rehearsed && { 'ci.openshift.io/rehearse': rehearsed }),
        ...(isBatch && { 'created-by-tide': 'true' }),
      },
    },
    spec: {
      type: isBatch ? 'batch' : type,
      agent: 'kubernetes',
      cluster,
      job: name,
      context,
      report: type === 'presubmit' && !isBatch,
      decoration_config: { timeout: '2h0m0s', grace_period: '15s' },
      job_queue_name: queue,
      max_concurrency: maxConcurrency,
      ...(type === 'periodic' ? { extra_refs: [refs] } : { refs }),
    },
    status: {
      state: progress.state,
      description: progress.state === 'error' ? run.error : DESCRIPTIONS[progress.state],
      startTime: created,
      completionTime: progress.completedAt === undefined ? undefined : toTimestamp(progress.completedAt),
      ...(progress.startedAt === undefined ? {} : podStatus(run, progress.startedAt)),
    },
  };
}

function podStatus(run: Run, startedAt: number): object {
  // Like Prow's, a build id is 19 digits that grow with time.
  const buildId = `${startedAt}${String(parseInt(run.uid.slice(0, 4), 16)).padStart(6, '0')}`;
  return {
    pendingTime: toTimestamp(startedAt),
    build_id: buildId,
    url: `https://prow.example.org/view/gs/acme-ci/logs/${run.definition.name}/${buildId}`,
  };
}
