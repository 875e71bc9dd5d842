import { percent, seconds } from '@/lib/api/format';
import type { Size } from '@/lib/api/plan';
import type { LineLink } from '@/lib/api/rows';
import {
  type Replay,
  doubtsAbout,
  doubtsAboutDemand,
  doubtsAboutPeriodics,
  shortfallText,
} from '@/lib/domain/estimate';
import { leasesAt, slotsServed } from '@/lib/domain/lease-demand';
import { NO_LIMIT } from '@/lib/domain/limits';
import { PLANK_RECHECK } from '@/lib/domain/run-interval';
import { formatDuration } from '@/lib/domain/time';
import { count, listOf } from '@/lib/domain/words';
import type { ChosenTraffic, PoolNeed, TrafficFacts } from '@/lib/visibility/visible-plans';
import { inSeconds } from './parts/units';
import { meetsTarget, startersMeet } from './size-search';

/** What sizing found, before it is put into words. */
export interface Sizing {
  readonly line: LineLink;
  readonly traffic: TrafficFacts &
    Pick<ChosenTraffic, 'replayAt'> &
    Partial<Pick<ChosenTraffic, 'hiddenJobs'>>;
  readonly targetMs: number;
  /** Null if even no limit misses the target. */
  readonly capacity: number | null;
  readonly currentCapacity: number | null;
  /** The replay at the capacity of each moment, if that changed. */
  readonly asConfigured: Replay | null;
  readonly fitDoubts: readonly string[];
}

const NAMED_LIMITS = 3;
const NEARLY_FULL = 0.85;

export const jobsThatFit = ({ size, takers }: PoolNeed): number =>
  size === null ? Infinity : slotsServed(size, takers);

/** The pool that serves the fewest runs at once, if that is fewer than the capacity. */
export function limitingPool({ traffic, capacity }: Sizing): (PoolNeed & { fit: number }) | undefined {
  return traffic.pools
    .map((pool) => ({ ...pool, fit: jobsThatFit(pool) }))
    .filter(({ leasedByAll, fit }) => leasedByAll && fit < (capacity ?? 0))
    .sort((a, b) => a.fit - b.fit)[0];
}

export function obstacleOf(sizing: Sizing): Size['obstacle'] {
  const { line, traffic, capacity } = sizing;
  if (capacity !== null) return limitingPool(sizing) ? 'pool' : null;
  const { waitMs, p90WithUnstartedMs, inherited, jobs } = traffic.replayAt(NO_LIMIT);
  if (p90WithUnstartedMs === null || traffic.peakRunning === 0) return 'no-traffic';
  if (Math.max(waitMs?.p90 ?? 0, p90WithUnstartedMs) <= PLANK_RECHECK) return 'plank';
  if (inherited > jobs / 10) return 'backlog';
  if (line.kind === 'job') return traffic.queues.length > 0 ? 'queue' : 'plank';
  return traffic.heldByOwnLimit.length > 0 ? 'job-limit' : 'plank';
}

/** The p90 that the curve shows. Where only the jobs that never start miss the target, it names those too. */
function p90Text(replay: Replay, targetMs: number): string {
  const { waitMs, neverStarted, neverStartedWaitMs } = replay;
  const p90 = waitMs ? seconds(inSeconds(waitMs.p90)) : 'unknown';
  if (neverStarted === 0 || meetsTarget(replay, targetMs) || (waitMs && !startersMeet(replay, targetMs)))
    return p90;
  return `${p90}, but ${count(neverStarted, 'job waits', 'jobs wait')} up to ${seconds(inSeconds(neverStartedWaitMs))} without starting`;
}

function limitsText({ heldByOwnLimit }: TrafficFacts): string {
  const named = heldByOwnLimit
    .slice(0, NAMED_LIMITS)
    .map(({ name, limit }) => `${name ?? 'a hidden job'} (${limit})`);
  const more = heldByOwnLimit.length - named.length;
  return listOf([...named, ...(more > 0 ? [`${more} more`] : [])]);
}

/** A job's replay keeps its queues as they were, so no limit of its own undoes these waits. */
function shareHeldByPastQueue({ line, traffic }: Sizing): number {
  const held = line.kind === 'job' ? traffic.shortfalls.reduce((sum, { heldRuns }) => sum + heldRuns, 0) : 0;
  return held / Math.max(1, traffic.replayAt(NO_LIMIT).jobs);
}

const heldRunsText = ({ shortfalls }: TrafficFacts): string =>
  shortfalls
    .map((one) => `${shortfallText(one)}, which held back ${count(one.heldRuns, 'run')} of this job.`)
    .join(' ');

const failsByPastQueue = (sizing: Sizing): boolean =>
  obstacleOf(sizing) === 'queue' && shareHeldByPastQueue(sizing) > 1 / 10;

export function verdictOf(sizing: Sizing): Pick<Size, 'headline' | 'explanation'> {
  const { line, traffic, targetMs, capacity, currentCapacity, asConfigured } = sizing;
  const { replayAt } = traffic;
  const setting = line.kind === 'job' ? 'max_concurrency' : 'capacity';
  const goal = `nine in ten jobs within ${formatDuration(targetMs)}`;
  const impossible = `No ${setting} can start ${goal}`;
  const atBest = `Even with no limit, the p90 wait is ${p90Text(replayAt(NO_LIMIT), targetMs)}`;
  const pool = limitingPool(sizing);
  if (capacity !== null && pool) {
    const served =
      pool.fit > 0
        ? `At ${pool.fit}, which it can serve, the p90 wait is ${p90Text(replayAt(pool.fit), targetMs)}.`
        : '';
    return {
      headline: `${impossible}: the pool is too small`,
      explanation:
        `It would take ${setting} ${capacity}, and so ${count(leasesAt(capacity, pool.takers), 'lease')}, but ${pool.name} has ${pool.size}. ` +
        `${served} More slots would only move the wait into the pods, so grow the pool, stagger any periodics, or run less.`.trim(),
    };
  }
  if (capacity !== null) {
    const others = [...new Set([capacity - 1, currentCapacity ?? 0])]
      .filter((other) => other > 0 && other !== capacity)
      .map(
        (other) =>
          `At ${other === currentCapacity ? 'the configured ' : ''}${other} it is ${p90Text(replayAt(other), targetMs)}.`,
      );
    return {
      headline: `${line.kind === 'job' ? 'A max_concurrency of' : 'Capacity'} ${capacity} starts ${goal}`,
      explanation: [
        `The p90 wait is then ${p90Text(replayAt(capacity), targetMs)}, and the slots are ${percent(Math.min(1, replayAt(capacity).utilisation ?? 0))} utilised.`,
        ...others,
        ...(asConfigured
          ? [
              `With the ${line.kind === 'job' ? 'limits' : 'capacities'} that it really had, it is ${p90Text(asConfigured, targetMs)}.`,
            ]
          : []),
      ].join(' '),
    };
  }
  if (failsByPastQueue(sizing)) {
    return {
      headline: 'The record cannot size it: its queue was paused or had fewer slots',
      explanation: `${atBest}. ${heldRunsText(traffic)} Ask again once it has run more at the queue's usual capacity.`,
    };
  }
  switch (obstacleOf(sizing)) {
    case 'job-limit':
      return {
        headline: `${impossible}: a job's own limit holds them back`,
        explanation: `${atBest}, because runs wait for the max_concurrency of ${limitsText(traffic)}. Raise that first.`,
      };
    case 'queue':
      return {
        headline: `${impossible}: its queue holds them back`,
        explanation: `${atBest}, because its runs wait in ${listOf(traffic.queues)}. Size the queue first.`,
      };
    case 'backlog':
      return {
        headline: 'The record is too short to size it',
        explanation: `${atBest}, because it begins in the middle of a backlog. Ask again with a longer record.`,
      };
    case 'plank':
      return {
        headline: impossible,
        explanation: `${atBest}. Plank can take ${formatDuration(PLANK_RECHECK)} to start a job that has a slot, and longer if it is stalled.`,
      };
    default:
      return {
        headline: 'Too little is on record to size it',
        explanation:
          'No run in the window has a run time that Berth could replay. Ask again once these jobs have run.',
      };
  }
}

function poolCaveats({ traffic, capacity }: Sizing, pool: PoolNeed): (string | false)[] {
  const { name, size, leasesPerJob, leasedByAll, otherJobs } = pool;
  const fit = jobsThatFit(pool);
  return [
    leasesPerJob > (size ?? Infinity) &&
      `A job takes ${count(leasesPerJob, 'lease')} of pool ${name}, which has ${size}, so it can never get them at any capacity. berth check names it.`,
    !leasedByAll &&
      fit < (capacity ?? 0) &&
      `Only some of the jobs lease pool ${name}, which serves ${fit} at once. If more of those run together, they wait for a lease.`,
    leasedByAll &&
      traffic.peakRunning > fit &&
      `Up to ${traffic.peakRunning} ran at once, though pool ${name} has ${count(size ?? 0, 'lease')}. Their run times include waiting for one, so the real need may be lower.`,
    leasedByAll &&
      otherJobs === 0 &&
      !traffic.hiddenJobs &&
      size !== null &&
      fit > (capacity ?? Infinity) &&
      `Pool ${name} could serve ${fit} at once, so this capacity leaves leases idle, and berth check will warn of that.`,
    otherJobs > 0 &&
      `${count(otherJobs, 'other job also leases', 'other jobs also lease')} pool ${name}, so a slot does not promise a lease. That traffic is not counted.`,
  ];
}

/** What the figures leave out. */
export function caveatsOf(sizing: Sizing): string[] {
  const { traffic, capacity, targetMs } = sizing;
  const replay = traffic.replayAt(capacity ?? NO_LIMIT);
  if (obstacleOf(sizing) === 'no-traffic') return [];
  const smaller = capacity !== null && capacity > 1 ? traffic.replayAt(capacity - 1) : null;
  const piled = [limitingPool(sizing)?.fit, capacity && capacity - 1, sizing.currentCapacity]
    .flatMap((quoted) => (quoted && quoted > 0 ? quoted : []))
    .sort((a, b) => b - a)
    .find((quoted) => doubtsAboutPeriodics(traffic.replayAt(quoted), quoted).length > 0);
  return [
    ...sizing.fitDoubts,
    ...doubtsAbout(replay, traffic.record),
    ...(piled === undefined ? [] : doubtsAboutPeriodics(traffic.replayAt(piled), piled)),
    ...doubtsAboutDemand(traffic.shortfalls),
    shareHeldByPastQueue(sizing) > 1 / 50 &&
      !failsByPastQueue(sizing) &&
      `${heldRunsText(traffic)} Those waits count at every limit.`,
    smaller !== null &&
      startersMeet(smaller, targetMs) &&
      `With one slot fewer, the jobs that start would meet the target, but ${smaller.neverStarted} would be aborted first or still wait. Those count as late.`,
    (replay.utilisation ?? 0) > NEARLY_FULL &&
      'The slots would be nearly always in use, so a little more traffic would make waits much longer.',
    ...traffic.pools.flatMap((pool) => poolCaveats(sizing, pool)),
  ].filter((caveat) => caveat !== false);
}
