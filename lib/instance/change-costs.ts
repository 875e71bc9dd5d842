import { isOverloaded, waitsGrow } from '@/lib/check/change-text';
import type { CostedChange, QueueChange } from '@/lib/check/queue-change';
import { groupBy } from '@/lib/domain/collections';
import { type Replay, doubtsAbout, doubtsAboutDemand, doubtsAboutFit } from '@/lib/domain/estimate';
import { NO_LIMIT } from '@/lib/domain/limits';
import { spreadOf } from '@/lib/domain/quantiles';
import { endOf, peakOverlaps, runTimeOf, waitOf } from '@/lib/domain/run-interval';
import { DAY, formatDuration } from '@/lib/domain/time';
import { count } from '@/lib/domain/words';
import { LONGEST_PERIOD } from '@/lib/forecast/full-period';
import { type PlannedTraffic, plannedReplayer, replayAsConfigured } from '@/lib/forecast/replay-plan';
import { MAX_ARRIVALS } from '@/lib/forecast/replay-traffic';
import { queueCapacities } from '@/lib/history/capacity-steps';
import type { History } from '@/lib/history/history';
import { shortfallsOf } from '@/lib/history/shortfalls';
import { lengthOf } from '@/lib/history/spans';
import { type ChangeTraffic, namesOf, playedNames, trafficOfChange } from './change-traffic';

export const withoutCost = (change: QueueChange, why: string): CostedChange => ({
  ...change,
  before: null,
  after: null,
  recordedP90Ms: null,
  demand: 0,
  unlimitedP90Ms: null,
  heldByOwnLimit: new Set(),
  record: null,
  caveats: [why],
});

function heldByOwnLimit({ recorded, record: { window } }: PlannedTraffic): Set<string> {
  const limited = groupBy(recorded, ({ name, maxConcurrency }) => (maxConcurrency > 0 ? name : null));
  const held = [...limited].filter(([, runs]) => {
    const wanted = runs.map((job) => ({
      from: job.createdAt,
      to: Math.min(endOf(job), job.createdAt + (runTimeOf(job) ?? Infinity)),
    }));
    const [peak = 0] = peakOverlaps(wanted, [window.from], window.to);
    return runs.some(({ maxConcurrency }) => peak > maxConcurrency);
  });
  return new Set(held.map(([name]) => name));
}

/** The side before has one capacity throughout, so where it is far from the record, the real capacities decide. */
function fitDoubts(
  traffic: ChangeTraffic,
  before: Replay | null,
  deployed: number | null,
  history: History,
): string[] {
  const { record, own, before: side } = traffic;
  if (deployed === null || (side.scheduled.length === 0 && doubtsAboutFit(before).length === 0)) return [];
  const today = { value: deployed, changedAt: null };
  const steps = queueCapacities(history.limitRecord(), side.queue, record.window, today);
  return doubtsAboutFit(replayAsConfigured({ ...side, record, recorded: own }, steps));
}

async function withCost(change: QueueChange, history: History, namespace: string): Promise<CostedChange> {
  const { from, to, partlyJoined } = change;
  const traffic = await trafficOfChange(change, history, namespace);
  const { record, lengthened, joining, hasEarlierRuns, unknownJoiners, unknownPeriodics } = traffic;

  // 1. Replay both sides.
  const ifAny = (replay: Replay): Replay | null => (replay.jobs > 0 ? replay : null);
  const before = from === null ? null : ifAny(plannedReplayer(traffic.before)(from));
  const replayAfter = plannedReplayer(traffic.after);
  const after = to === null ? null : ifAny(replayAfter(to));
  const unlimited = after && replayAfter(NO_LIMIT);
  const shown = after ?? before;

  // 2. Say what that leaves out.
  const played = after && to !== null ? playedNames(traffic.after, to, after.from) : new Set<string>();
  const borrowed = traffic.after.scheduled.filter((one) => one.borrowed && played.has(one.name)).length;
  const unplayed = to === null ? 0 : namesOf(traffic.changed.filter(({ name }) => !played.has(name))).size;
  const notPlayed = `Berth could not play ${count(unplayed, 'new or changed schedule')}. It needs a run time on record, and a period of at most ${LONGEST_PERIOD / DAY} days that holds no more than ${count(MAX_ARRIVALS, 'run')}.`;
  const noRuns = 'No run of this queue, or of a job that joins it, is on record.';
  if (!shown)
    return withoutCost(change, unplayed > 0 && traffic.after.scheduled.length > 0 ? notPlayed : noRuns);
  const limits = history.limitRecord();
  // Waits that a past pause made long would hide that the new queue makes them long for good.
  const { unaffected } = shortfallsOf(limits, joining, record.window);
  const recordedP90Ms = before
    ? null
    : (spreadOf(unaffected.flatMap((job) => waitOf(job) ?? []))?.p90 ?? null);
  const caveats = [
    ...fitDoubts(traffic, before, from, history),
    ...doubtsAbout({ ...shown, from: Math.max(shown.from, record.window.from) }, record),
    // A lengthened replay plays every periodic by its schedule.
    ...(lengthened
      ? []
      : doubtsAboutDemand(shortfallsOf(limits, traffic.asRecorded, record.window).shortfalls)),
    lengthened &&
      `The record of ${formatDuration(lengthOf([record.window]))} does not hold a whole period of each changed schedule. The replay is longer, with every periodic on its schedule and the other runs repeated.`,
    hasEarlierRuns && "The runs of the queue's jobs from before they joined it are counted too.",
    recordedP90Ms !== null &&
      'The wait before is what the joining jobs really had outside this queue, without any wait for a lease in their pods.',
    !before &&
      unaffected.length < joining.length &&
      `The wait before leaves out ${count(joining.length - unaffected.length, 'run')} that waited while another queue was paused or had fewer slots.`,
    played.size > 0 &&
      `${count(played.size, 'periodic is', 'periodics are')} played by schedule, at the usual run time${borrowed > 0 ? `, which for ${borrowed} with no run on record is that of the queue's other jobs` : ''}.`,
    unplayed > 0 && `${notPlayed} The waits leave that work out.`,
    unknownJoiners > 0 &&
      `${count(unknownJoiners, 'joining job has', 'joining jobs have')} no run on record, so the waits leave that work out.`,
    unknownPeriodics > 0 &&
      `${count(unknownPeriodics, 'periodic of the queue has', 'periodics of the queue have')} no run in that time, so the waits leave that work out.`,
    partlyJoined > 0 &&
      `${count(partlyJoined, 'joining job shares', 'joining jobs share')} a name with a definition outside the queue. Every run of the name is counted.`,
  ].filter((caveat) => typeof caveat === 'string');
  const costed = {
    ...change,
    before,
    after,
    recordedP90Ms,
    demand: unlimited?.meanRunning ?? 0,
    unlimitedP90Ms: unlimited?.waitMs?.p90 ?? null,
    heldByOwnLimit: heldByOwnLimit(traffic.after),
    record: traffic.after.record,
    caveats,
  };
  // Figures that lack a changed schedule can still prove harm, but never that there is none.
  return unplayed === 0 || waitsGrow(costed) || isOverloaded(costed)
    ? costed
    : withoutCost(change, notPlayed);
}

/** Replays each changed queue's recent traffic under the deployed config, and under the new one. */
export async function withCosts(
  changes: readonly QueueChange[],
  history: History,
  namespace: string,
): Promise<CostedChange[]> {
  const costed: CostedChange[] = [];
  for (const change of changes) costed.push(await withCost(change, history, namespace));
  return costed;
}
