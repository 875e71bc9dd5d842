import { join } from 'node:path';
import { dump } from 'js-yaml';
import { scratchDir } from './berth';
import { prowJob } from './deck-jobs';

// Four nightly tests and a presubmit that fight over two machines, as in docs/managing-queues.md.

const NIGHTLY_MINUTES = { install: 95, upgrade: 130, ipv6: 70, serial: 160 };
const SMOKE = 'pull-ci-acme-lab-main-metal-smoke';
const nightlyName = (test: string) => `periodic-ci-acme-lab-main-metal-${test}`;

export const LAB_CAPACITIES = 'core-services/prow/02_config/acme/lab/_prowconfig.yaml';
export const LAB_TESTS = 'ci-operator/config/acme/lab/acme-lab-main.yaml';

interface Edits {
  /** The text of the owner's file. */
  readonly capacities?: string;
  /** Fields to add to tests, each with the test's `as`. */
  readonly tests?: readonly Record<string, string>[];
}

/** A release repository with its jobs generated, as `make update` leaves it. */
export function labRepo({ capacities, tests: edits = [] }: Edits = {}) {
  const tests = [
    ...Object.keys(NIGHTLY_MINUTES).map((test) => ({ as: `metal-${test}`, cron: '0 2 * * *' })),
    { as: 'metal-smoke' },
  ].map((test) =>
    Object.assign({ steps: { workflow: 'lab' } }, test, ...edits.filter(({ as }) => as === test.as)),
  );
  const jobs = tests.map(({ as, cron, job_queue_name }) => ({
    name: `${cron ? 'periodic' : 'pull'}-ci-acme-lab-main-${as}`,
    labels: { 'ci.openshift.io/generator': 'prowgen' },
    ...(cron && { cron, extra_refs: [{ org: 'acme', repo: 'lab' }] }),
    ...(job_queue_name && { job_queue_name }),
  }));
  return scratchDir({
    'core-services/prow/02_config/_config.yaml': 'prowjob_namespace: ci\n',
    'core-services/prow/02_config/_boskos.yaml': dump({
      resources: [{ type: 'lab-host', names: ['a', 'b'] }],
    }),
    'ci-operator/step-registry/lab/lab-workflow.yaml': dump({
      workflow: { as: 'lab', steps: { leases: [{ resource_type: 'lab-host', env: 'HOST' }] } },
    }),
    [LAB_TESTS]: dump({ tests }),
    'ci-operator/jobs/acme/lab/acme-lab-main.yaml': dump({
      periodics: jobs.slice(0, -1),
      presubmits: { 'acme/lab': jobs.slice(-1) },
    }),
    ...(capacities && { [LAB_CAPACITIES]: capacities }),
  });
}

/** The path of a saved list with six days of their runs, none of which was in a queue. */
export function labJobs() {
  const time = (day, minutes) => new Date(Date.UTC(2026, 11, day, 0, minutes)).toISOString();
  const run = (job, type, day, from, minutes) =>
    prowJob(`${job}-${day}-${from}`, {
      metadata: { creationTimestamp: time(day, from) },
      spec: { job, type, job_queue_name: undefined },
      status: { state: 'success', pendingTime: time(day, from), completionTime: time(day, from + minutes) },
    });
  const items = [1, 2, 3, 4, 5, 6].flatMap((day) => [
    ...Object.entries(NIGHTLY_MINUTES).map(([test, minutes]) =>
      run(nightlyName(test), 'periodic', day, 120, minutes),
    ),
    ...[9, 10, 11, 13, 14, 15].map((hour) => run(SMOKE, 'presubmit', day, 60 * hour, 40)),
  ]);
  return join(scratchDir({ 'jobs.json': JSON.stringify({ items }) }), 'jobs.json');
}
