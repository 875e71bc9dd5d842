import { Gauge, Registry, collectDefaultMetrics } from 'prom-client';
import { SECOND } from '@/lib/domain/time';
import type { Instance } from '@/lib/instance/instance';
import { type Gauges, type LimitGauge, gaugesView } from '@/lib/views/gauges';
import type { LiveGauges } from '@/lib/views/live-gauges';
import type { NamedLine } from '@/lib/visibility/shown-line';
import { VisibleProw } from '@/lib/visibility/visible-prow';

type Sample = readonly [labels: Record<string, string>, value: number | null];

/** How much the server has in hand. */
interface Load {
  readonly streams: number;
  readonly watched: number;
  readonly costly: number;
}

/** Gives the text of /metrics. */
export function metricsOf(instance: Instance, currentLoad: () => Load): () => Promise<string> {
  const processMetrics = new Registry();
  collectDefaultMetrics({ register: processMetrics });

  return async () => {
    const health = instance.health();
    const view = health.ready ? gaugesView(new VisibleProw(await instance.snapshot())) : null;
    // A new registry each time, so that a queue that is gone leaves no series behind.
    const registry = new Registry();
    const gauge: AddGauge = (name, help, value) =>
      new Gauge({ name, help, registers: [registry] }).set(Number(value));
    const gauges: AddGauges = (name, help, labelNames, samples) => {
      const metric = new Gauge({ name, help, labelNames, registers: [registry] });
      for (const [labels, value] of samples) if (value !== null) metric.set(labels, value);
    };

    const configFailed = health.configError !== null || Boolean(view?.config.jobsError);
    gauge('berth_source_ready', '1 once Berth has had a full view of the jobs.', health.ready);
    gauge('berth_source_stale', '1 while Berth cannot refresh the jobs.', health.stale);
    gauge('berth_config_load_failed', '1 while the config or a job file fails to load.', configFailed);
    gauge(
      'berth_history_behind',
      '1 while the history store cannot be read or written.',
      Boolean(health.store?.cause),
    );
    const load = currentLoad();
    gauge('berth_event_streams', 'Open event streams.', load.streams);
    gauge('berth_watched_answers', 'Different answers that those streams watch.', load.watched);
    gauge('berth_costly_answers', 'Costly answers that are being worked out, or wait for that.', load.costly);
    if (view) addJobGauges(view, gauge, gauges);
    if (view) addLiveGauges(view.live, gauge, gauges);
    return Registry.merge([registry, processMetrics]).metrics();
  };
}

type AddGauge = (name: string, help: string, value: number | boolean) => void;
type AddGauges = (name: string, help: string, labelNames: string[], samples: readonly Sample[]) => void;

function addJobGauges(view: Gauges, gauge: AddGauge, gauges: AddGauges): void {
  const ageOf = (time: string | number | null): number =>
    time === null ? 0 : Math.max(0, Date.parse(view.now) - new Date(time).getTime()) / SECOND;
  const byQueue = (name: string, help: string, valueOf: (queue: NamedLine) => number | null): void =>
    gauges(
      name,
      help,
      ['queue'],
      view.queues.map((queue) => [{ queue: queue.name }, valueOf(queue)]),
    );

  gauge('berth_source_partial', '1 if the source leaves out jobs that hold slots.', view.source.partial);
  gauge(
    'berth_source_age_seconds',
    'Time since the jobs were known to be current.',
    ageOf(view.source.observedAt),
  );
  gauge('berth_running_jobs', 'Running jobs that Plank counts.', view.totals.running);
  gauge('berth_global_limit', 'plank.max_concurrency; 0 is no limit.', view.totals.limit);
  byQueue(
    'berth_queue_capacity',
    'Capacity; 0 is paused and negative is unlimited.',
    (queue) => queue.capacity,
  );
  byQueue('berth_queue_defined', '0 if jobs name the queue but the config does not.', (queue) =>
    Number(queue.capacity !== null),
  );
  byQueue('berth_queue_running_jobs', 'Jobs that hold a slot.', (queue) => queue.runningCount);
  byQueue('berth_queue_waiting_jobs', 'Jobs that wait in the queue.', (queue) => queue.waitingCount);
  byQueue('berth_queue_oldest_wait_seconds', 'Age of the oldest waiting job, or 0.', (queue) =>
    ageOf(queue.oldestWaitingSince),
  );
  const byLimit = (name: string, help: string, valueOf: (limit: LimitGauge) => number): void =>
    gauges(
      name,
      help,
      ['job_name'],
      view.limits.map((limit) => [{ job_name: limit.job }, valueOf(limit)]),
    );
  gauge('berth_limited_jobs', 'Jobs that have an active run with a max_concurrency.', view.limitsTotal);
  byLimit('berth_limit_max_concurrency', "The job's max_concurrency; 0 is no limit.", ({ line }) =>
    Math.max(0, line.capacity ?? 0),
  );
  byLimit('berth_limit_running_jobs', "The job's running runs.", ({ line }) => line.runningCount);
  byLimit('berth_limit_waiting_jobs', "The job's waiting runs.", ({ line }) => line.waitingCount);
  byLimit(
    'berth_limit_oldest_wait_seconds',
    'Age of the oldest run that the limit holds back, or 0.',
    (limit) => ageOf(limit.oldestWaitingSince),
  );
  const reasons = view.reasons.map(({ reason, jobs }): Sample => [{ reason }, jobs]);
  gauges('berth_waiting_jobs', 'Waiting jobs, by reason.', ['reason'], reasons);
  const clusters = view.stalledByCluster.map(({ cluster, jobs }): Sample => [{ cluster }, jobs]);
  gauges(
    'berth_stalled_jobs',
    'Jobs that Plank should have started, by build cluster.',
    ['cluster'],
    clusters,
  );
  gauges(
    'berth_attention_waiting_jobs',
    'Jobs that wait because of something that needs attention.',
    ['kind', 'severity', 'queue', 'job_name', 'cluster'],
    // Hidden jobs' limits share their labels, so the list is reversed for the worst of them to be the one that stays.
    view.attention
      .toReversed()
      .map(({ kind, severity, queue, job, cluster, harm }) => [
        { kind, severity, queue: queue ?? '', job_name: job ?? '', cluster: cluster ?? '' },
        harm.jobs,
      ]),
  );
}

/** What Berth cannot read has no sample, so that no alert takes it for a zero. */
function addLiveGauges(live: LiveGauges, gauge: AddGauge, gauges: AddGauges): void {
  const { plankAlive, clusters, pods, stuckByQueue, pools } = live;
  if (plankAlive !== null) gauge('berth_plank_alive', '1 while Plank renews its Lease.', plankAlive);
  gauges(
    'berth_cluster_readable',
    "1 while Berth can read the build cluster's pods.",
    ['cluster'],
    clusters.map(({ cluster, status }) => [{ cluster }, Number(status === 'ok')]),
  );
  const byPodState = (name: string, help: string, which: 'all' | 'stuck'): void =>
    gauges(
      name,
      help,
      ['cluster', 'state'],
      pods.flatMap(({ cluster, [which]: counts }) =>
        Object.entries(counts).map(([state, jobs]): Sample => [{ cluster, state }, jobs]),
      ),
    );
  byPodState('berth_pods', 'Running jobs, by what their pods are doing.', 'all');
  byPodState('berth_stuck_pods', 'Running jobs that hold a slot without testing.', 'stuck');
  gauges(
    'berth_queue_stuck_jobs',
    'Jobs that hold a slot of the queue without testing.',
    ['queue'],
    stuckByQueue.map(({ queue, jobs }) => [{ queue }, jobs]),
  );
  gauges(
    'berth_pool_readable',
    '1 while boskos answers for the pool.',
    ['type'],
    pools.map(({ type, use }) => [{ type }, Number(use !== null)]),
  );
  gauges(
    'berth_pool_leases',
    "The pool's leases: free, in use, or being cleaned.",
    ['type', 'state'],
    pools.flatMap(({ type, use }): Sample[] => [
      [{ type, state: 'free' }, use && use.free],
      [{ type, state: 'in-use' }, use && use.inUse],
      [{ type, state: 'cleaning' }, use && use.cleaning],
    ]),
  );
  gauges(
    'berth_queue_lease_waiting_jobs',
    'Running jobs that probably wait for a lease of the pool.',
    ['queue', 'type'],
    pools.map(({ queue, type, use }) => [{ queue, type }, use && use.waiting.length]),
  );
}
