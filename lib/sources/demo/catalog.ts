export const ORG = 'acme';

/** A job that `demo/ci-operator/jobs` defines, and how its runs behave. */
export interface Definition {
  readonly name: string;
  readonly type: 'presubmit' | 'postsubmit' | 'periodic';
  readonly repo: string;
  readonly cluster: string;
  /** The status that a presubmit reports. */
  readonly context?: string;
  readonly queue?: string;
  readonly maxConcurrency?: number;
  /** How long a run that passes usually takes. */
  readonly minutes: number;
  readonly failureRate: number;
}

type Behaviour = Pick<Definition, 'minutes'> & Partial<Omit<Definition, 'name' | 'type' | 'repo'>>;

const NAME_PREFIX = { presubmit: 'pull', postsubmit: 'branch', periodic: 'periodic' };

function generated(type: Definition['type'], repo: string, test: string, behaviour: Behaviour): Definition {
  const name = `${NAME_PREFIX[type]}-ci-${ORG}-${repo}-main-${test}`;
  const context = type === 'presubmit' ? `ci/prow/${test}` : undefined;
  return { name, type, repo, context, cluster: 'build01', failureRate: 0.15, ...behaviour };
}

const onGpu = (repo: string, test: string, minutes: number): Definition =>
  generated('presubmit', repo, test, { minutes, queue: 'gpu', cluster: 'build-gpu' });

export const VISION_E2E = onGpu('vision', 'e2e-gpu', 30);
export const VISION_TRAINING = onGpu(
  'vision',
  'cuda-13-e2e-gpu-multi-node-training-checkpoint-restore-after-driver-upgrade-serial',
  42,
);
export const INFERENCE_E2E = onGpu('inference', 'e2e-gpu-serving', 22);
export const EMBARGO_E2E = onGpu('embargo', 'e2e-gpu', 25);

export const API_E2E = generated('presubmit', 'api', 'e2e-aws', { minutes: 45, queue: 'aws-quota' });
export const API_UPGRADE = generated('periodic', 'api', 'e2e-aws-upgrade', { minutes: 80 });
export const API_PUBLISH = generated('postsubmit', 'api', 'publish', {
  minutes: 14,
  maxConcurrency: 1,
  failureRate: 0.05,
});

export const LAB_E2E = generated('presubmit', 'lab', 'e2e-metal', {
  minutes: 55,
  queue: 'lab-metal',
  cluster: 'build02',
});

const ON_PERF_RIG = { queue: 'perf-rig', cluster: 'build02', failureRate: 0.05 };
export const STORAGE_BENCHMARK = generated('postsubmit', 'storage', 'benchmark', {
  ...ON_PERF_RIG,
  minutes: 20,
  maxConcurrency: 1,
});
export const STORAGE_SMOKE = generated('presubmit', 'storage', 'perf-smoke', { ...ON_PERF_RIG, minutes: 9 });

/** Not in `demo/`: the pull request that rehearses it adds both the job and its queue. */
export const PROPOSED_ARM_E2E = generated('presubmit', 'api', 'e2e-arm64', {
  minutes: 40,
  queue: 'arm-pool',
});

export const CANARIES: readonly Definition[] = ['build01', 'build02', 'build-gpu'].map((cluster) => ({
  name: `periodic-canary-${cluster}`,
  type: 'periodic',
  repo: 'release',
  cluster,
  queue: 'canary',
  minutes: 1,
  failureRate: 0.01,
}));

/** The presubmits that every pull request of a repository runs, outside any queue. */
export const quickChecks = (repo: string): Definition[] => [
  generated('presubmit', repo, 'lint', { minutes: 3, cluster: 'build02', failureRate: 0.08 }),
  generated('presubmit', repo, 'unit', { minutes: 9, failureRate: 0.1 }),
];

export const PULL_TITLES: Readonly<Record<string, readonly string[]>> = {
  api: [
    'Page the audit log endpoint',
    'Return 429 when a tenant is over quota',
    'Drop the v1beta1 routes',
    'Retry uploads after a connection reset',
    'Bump the AWS SDK',
    'Validate webhook URLs on create',
  ],
  embargo: ['Check tensor bounds in the model loader', 'Reject oversized image headers'],
  inference: [
    'Batch requests by sequence length',
    'Free the cache when a client disconnects',
    'Warm up models before reporting ready',
    'Add int8 weights to the serving image',
  ],
  lab: ['Wait for the BMC after a power cycle', 'Wipe NVMe disks between runs', 'Boot over IPv6'],
  storage: ['Compact segments in the background', 'Coalesce small writes', 'Checksum blocks on read'],
  vision: [
    'Decode JPEG frames on the GPU',
    'Fix a leak in the tiling kernel',
    'Resume training from sharded checkpoints',
    'Use mixed precision in the detector',
    'Pin host memory in the data loader',
    'Bump cuDNN',
  ],
};
