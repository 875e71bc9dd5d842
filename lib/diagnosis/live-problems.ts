import { groupBy } from '@/lib/domain/collections';
import { heldSince } from '@/lib/domain/run-interval';
import { MINUTE } from '@/lib/domain/time';
import type { ShownJob } from '@/lib/visibility/shown-job';
import type { NamedLine, ShownLine } from '@/lib/visibility/shown-line';
import type { ShownPod } from '@/lib/visibility/visible-pods';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { type Scope, effectOf, hasOwnLine } from './job-problems';
import { type HeldSlots, type Problem, harmTo } from './problem';

/** An autoscaler adds a node, and a registry recovers, in about this long. */
const BRIEF_TROUBLE = 2 * MINUTE;

const earliest = (times: readonly number[]): number => times.reduce((a, b) => Math.min(a, b));

/** A dead Plank needs no waiting job to be an alarm. Given a line, the harm is that line's alone. */
export function plankDown(prow: VisibleProw, line?: ShownLine): Problem[] {
  const { alive, downSince } = prow.plank;
  if (alive !== false) return [];
  const waiting = line ? [] : prow.waiting().filter((job) => job.runByPlank);
  const lines = line ? [line] : [];
  const harm = harmTo(lines, waiting, prow.now);
  return [
    { kind: 'plank-down', key: 'plank-down', severity: 'error', harm, since: downSince, lines, jobs: [] },
  ];
}

function slotsHeldBy(prow: VisibleProw, jobs: readonly ShownJob[], lines: readonly ShownLine[]): HeldSlots[] {
  const isIn = (line: ShownLine) => (job: ShownJob) =>
    line.kind === 'queue' ? job.queue === line.name : prow.runsOf(job).key === line.key;
  return lines
    .filter(({ capacity }) => capacity !== null && capacity > 0)
    .map((line) => ({ line, slots: jobs.filter(isIn(line)).length }))
    .sort((a, b) => b.line.waitingCount - a.line.waitingCount || b.slots - a.slots);
}

/** The jobs that hold a slot without testing, by cluster, state and cause. */
export function stuckPods(prow: VisibleProw, scope: Scope): Problem[] {
  if (!prow.pods.watched || prow.source.stale) return [];
  const podOf = (job: ShownJob): ShownPod => prow.pods.of(job) as ShownPod;
  const clusterOf = (job: ShownJob): string | null => (job.visible ? job.cluster : null);
  const stuck = scope.running.filter((job) => prow.pods.isStuck(job));
  const groups = groupBy(stuck, (job) =>
    JSON.stringify([clusterOf(job), podOf(job).state, podOf(job).cause]),
  );
  const sinceOf = (job: ShownJob): number => podOf(job).since ?? heldSince(job);
  const lasting = new Set(stuck.filter((job) => prow.knownUntil - sinceOf(job) >= BRIEF_TROUBLE));
  // A line is as broken whether its holders are stuck for one cause or for several.
  const isBlocked = ({ line, slots }: HeldSlots): boolean =>
    line.waitingCount > 0 &&
    2 * Math.max(slots, line.running().filter((job) => lasting.has(job)).length) >= line.runningCount;

  return [...groups].flatMap(([key, jobs]): Problem[] => {
    const first = jobs[0] as ShownJob;
    const pod = podOf(first);
    const since = earliest(jobs.map(sinceOf));
    const brief = prow.knownUntil - since < BRIEF_TROUBLE;
    // Pods that cannot start are a fault of their cluster. Any other run that holds up nobody is Deck's business.
    const cannotStart = pod.state === 'unschedulable' || pod.state === 'image-pull-failing';
    if (!jobs.some(hasOwnLine) && (brief || !cannotStart)) return [];
    const effect = effectOf(prow, jobs);
    const held = slotsHeldBy(prow, jobs, effect.lines);
    const mild = brief && effect.harm.jobs === 0 ? 'info' : 'warning';
    const severity = !brief && held.some(isBlocked) ? 'error' : mild;
    const cluster = clusterOf(first);
    return [{ ...effect, kind: 'stuck-pods', key: `stuck-pods ${key}`, severity, since, cluster, pod, held }];
  });
}

/** The clusters that give Berth no answer. One that merely refuses Berth is no sign of trouble for Plank. */
export function unreachableClusters(prow: VisibleProw, scope: Scope): Problem[] {
  return prow.pods.clusterNames().flatMap((cluster): Problem[] => {
    const health = prow.pods.healthOf(cluster);
    if (health?.status !== 'unreachable') return [];
    const jobs = scope.running.filter((job) => job.visible && job.cluster === cluster);
    const key = `cluster-unreachable ${cluster}`;
    const { observedAt: since, error } = health;
    return [
      {
        ...effectOf(prow, jobs),
        kind: 'cluster-unreachable',
        key,
        severity: 'warning',
        since,
        cluster,
        error,
      },
    ];
  });
}

/** The pools that keep some of a queue's running jobs from testing. */
export function exhaustedPools(prow: VisibleProw, line: NamedLine): Problem[] {
  return prow.pools.of(line.name).flatMap(({ type, use }): Problem[] =>
    use && use.waiting.length > 0
      ? [
          {
            kind: 'pool-exhausted',
            key: `pool-exhausted ${line.name} ${type}`,
            severity: 'warning',
            harm: harmTo([line], [], prow.now),
            // Boskos does not say when its last lease went.
            since: null,
            lines: [line],
            jobs: use.waiting,
            line,
            type,
            use,
          },
        ]
      : [],
  );
}
