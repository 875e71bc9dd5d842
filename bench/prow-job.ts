import type { Job } from '@/lib/domain/job';
import { toTimestamp } from '@/lib/domain/time';

const SECRETS = [
  'pull-secret',
  'gcs-credentials',
  'result-aggregator',
  'boskos',
  'manifest-tool',
  'cluster-profile',
];
const UTILITIES = ['clonerefs', 'initupload', 'entrypoint', 'sidecar'];

const PART_OF_EVERY_SPEC = {
  pod_spec: {
    serviceAccountName: 'ci-operator',
    volumes: SECRETS.map((name) => ({ name, secret: { secretName: `${name}-credentials` } })),
    containers: [
      {
        image: 'registry.example.org/ci/ci-operator:latest',
        command: ['ci-operator'],
        args: SECRETS.map((name) => `--${name}-file=/etc/${name}/credentials.json`),
        resources: { requests: { cpu: '10m' } },
        volumeMounts: SECRETS.map((name) => ({ name, readOnly: true, mountPath: `/etc/${name}` })),
      },
    ],
  },
  decoration_config: {
    timeout: '4h0m0s',
    grace_period: '1h0m0s',
    utility_images: Object.fromEntries(
      UTILITIES.map((name) => [name, `registry.example.org/prow/${name}:v20261201-a61940897`]),
    ),
    resources: Object.fromEntries(
      UTILITIES.map((name) => [
        name,
        { limits: { memory: '2Gi' }, requests: { cpu: '100m', memory: '250Mi' } },
      ]),
    ),
    gcs_configuration: {
      bucket: 'test-results',
      path_strategy: 'single',
      default_org: 'acme',
      default_repo: 'api',
    },
  },
};

const maybeTime = (time: number | null): string | undefined =>
  time === null ? undefined : toTimestamp(time);

/** The whole ProwJob, of 4 to 5 KB, that trims down to `job`. Deck's `omit` leaves out its bulk. */
export function prowJobOf(job: Job, { version = 1, omit = false } = {}): object {
  const hex = job.uid.replaceAll('-', '');
  const refs = job.refs.map(({ org, repo, link, pulls }) => ({
    org,
    repo,
    repo_link: link,
    base_ref: 'main',
    base_sha: job.name.length.toString(16).repeat(20),
    pulls: pulls.map((pull) => ({
      ...pull,
      sha: hex + hex.slice(0, 8),
      commit_link: `${pull.link}/commits/${hex}`,
    })),
  }));
  const facts = {
    job: job.name,
    id: job.id,
    context: job.name,
    type: job.type,
    'build-id': job.buildId ?? '',
  };
  const labels = Object.fromEntries(
    Object.entries(facts).map(([name, value]) => [`prow.k8s.io/${name}`, value]),
  );
  return {
    apiVersion: 'prow.k8s.io/v1',
    kind: 'ProwJob',
    metadata: {
      name: job.id,
      namespace: job.namespace,
      uid: job.uid,
      resourceVersion: String(version),
      creationTimestamp: toTimestamp(job.createdAt),
      ...(!omit && { labels, annotations: labels }),
    },
    spec: {
      type: job.type,
      agent: job.agent,
      cluster: job.cluster,
      job: job.name,
      hidden: job.hidden || undefined,
      job_queue_name: job.queue ?? undefined,
      max_concurrency: job.maxConcurrency || undefined,
      refs: refs[0],
      context: `ci/prow/${job.name}`,
      rerun_command: `/test ${job.name}`,
      ...(!omit && PART_OF_EVERY_SPEC),
    },
    status: {
      state: job.state,
      startTime: toTimestamp(job.createdAt),
      pendingTime: maybeTime(job.startedAt),
      completionTime: maybeTime(job.completedAt),
      description: job.description ?? undefined,
      url: job.url ?? undefined,
      build_id: job.buildId ?? undefined,
    },
  };
}
