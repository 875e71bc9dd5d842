import { randomUUID } from 'node:crypto';
import { expect, vi } from 'vitest';
import type { Overview, Status } from '@/lib/api/answers';
import type { TestCluster } from '../support/apiserver';
import { type Daemon, startProgram } from '../support/apiserver-process';
import { scratchDir, type Served, serveBerth } from '../support/berth';
import { findPlank } from '../support/tools';
import { type Capacities, createConfigFiles, jobFile } from './config-files';
import { startPodWebhook } from './pod-webhook';
import { prowJobsIn, WAIT } from './prow-jobs';

export type TestProw = Awaited<ReturnType<typeof createProw>>;

/** A namespace with a config, a Plank and a Berth of its own. Neither runs until it is started. */
export async function createProw(cluster: TestCluster, capacities: Capacities, definitions = jobFile()) {
  const namespace = `prow-${randomUUID().slice(0, 8)}`;
  await cluster.createNamespace(namespace);
  await cluster.request('POST', `/api/v1/namespaces/${namespace}/serviceaccounts`, {
    metadata: { name: 'default' },
  });
  const webhook = await startPodWebhook(cluster, namespace);
  const jobs = prowJobsIn(cluster, namespace);

  // Plank logs nothing when it loads a config. So each revision defines a queue of its own, and Plank
  // has the revision once it starts a job in that queue.
  let revision = 0;
  const revisionQueue = () => `revision-${revision}`;
  const withRevision = (queues: Capacities) => ({ ...queues, [revisionQueue()]: -1 });
  const files = createConfigFiles(namespace, withRevision(capacities), definitions);
  const flags = { ...files.flags, kubeconfig: cluster.kubeconfig };

  let plank: Daemon | undefined;
  let berth: Served | undefined;
  let configRejected = false;
  const status = (): Promise<Status> => berth!.json('/api/v1/status');

  async function untilPlankHasConfig() {
    const id = `probe-${randomUUID().slice(0, 8)}`;
    webhook.decisions.set(id, 'allow');
    await jobs.trigger({ id, queue: revisionQueue() });
    await vi.waitFor(
      async () => {
        plank!.assertAlive();
        await jobs.touch(id);
        expect((await jobs.ids()).running).toContain(id);
      },
      { ...WAIT, interval: 1000 },
    );
    await jobs.finish(id);
    webhook.requested.delete(id);
  }

  async function startPlank() {
    plank = startProgram(findPlank()!, scratchDir(), { ...flags, 'dry-run': 'false' });
    await untilPlankHasConfig();
  }

  async function stopPlank() {
    await plank?.kill();
    plank = undefined;
  }

  /** Starts a new Berth, in place of any that runs. */
  async function startBerth() {
    await berth?.stop();
    berth = await serveBerth(Object.entries(flags).map(([name, value]) => `--${name}=${value}`));
  }

  return {
    jobs,
    webhook,
    startPlank,
    stopPlank,
    startBerth,
    stop: () => Promise.all([stopPlank(), berth?.stop(), webhook.stop()]),

    status,
    overview: (): Promise<Overview> => berth!.json('/api/v1/overview'),
    metrics: async () => (await fetch(`${berth!.url}/metrics`)).text(),
    isPlankRunning: () => plank !== undefined,
    isConfigRejected: () => configRejected,

    /** Writes a good config, and waits until Berth, and Plank if it runs, have loaded it. */
    async deploy(queues: Capacities) {
      revision++;
      files.writeCapacities(withRevision(queues));
      files.writeJobs(definitions);
      configRejected = false;
      await vi.waitFor(async () => {
        const { config, queues } = await status();
        expect(config.jobsError).toBeNull();
        expect(queues).toContainEqual(expect.objectContaining({ name: revisionQueue(), capacity: -1 }));
      }, WAIT);
      if (plank) await untilPlankHasConfig();
    },

    /** Writes a bad config, and waits until Plank has logged `plankError` and Berth has seen a fault too. */
    async deployRejected(change: { capacities: Capacities; jobs?: string; plankError: string }) {
      if (change.jobs) files.writeJobs(change.jobs);
      files.writeCapacities(withRevision(change.capacities));
      configRejected = true;
      await vi.waitFor(async () => {
        const rejections = plank!.log().match(/^.*Error loading config.*$/gm);
        expect(rejections?.join('\n')).toContain(change.plankError);
        expect((await status()).config.jobsError).not.toBeNull();
      }, WAIT);
    },
  };
}
