import type { MemberSettings } from '@/lib/check/inputs';
import type { ChangeCost, CostedChange, QueueChange } from '@/lib/check/queue-change';
import { groupBy } from '@/lib/domain/collections';
import { type Replay, doubtsAbout } from '@/lib/domain/estimate';
import { type Job, byAge } from '@/lib/domain/job';
import { NO_LIMIT } from '@/lib/domain/limits';
import { queueLine } from '@/lib/domain/line';
import { spreadOf } from '@/lib/domain/quantiles';
import { type TimeWindow, endOf, waitOf } from '@/lib/domain/run-interval';
import { DAY } from '@/lib/domain/time';
import { count } from '@/lib/domain/words';
import type { Periodic } from '@/lib/forecast/play-schedule';
import { plannedReplayer } from '@/lib/forecast/replay-plan';
import { usualRunTime } from '@/lib/forecast/usual-run-time';
import type { History } from '@/lib/history/history';
import { definedName, pickRuns, runsNamed, runsOfQueue, withJoining } from './planned-runs';

/** Older traffic says little about what a change will do. */
const RECENT = 30 * DAY;
/** A periodic that has not run in the window may still have an older run to tell its run time. */
const RUN_TIME_LOOKBACK = 60 * DAY;

export const withoutCost = (change: QueueChange, why: string): CostedChange => ({
  ...change,
  before: null,
  after: null,
  recordedP90Ms: null,
  demand: 0,
  record: null,
  caveats: [why],
});

const namesOf = (members: readonly { name: string }[]): Set<string> =>
  new Set(members.map(({ name }) => name));

/** The members as periodics that Horologium plays from the window's start. One with no run time to go by is left out. */
function asPeriodics(
  members: readonly MemberSettings[],
  pastRuns: readonly Job[],
  ofQueue: readonly Job[],
  window: TimeWindow,
): (Periodic & { borrowed: boolean })[] {
  const byName = groupBy(pastRuns.toSorted(byAge), ({ name }) => definedName(name));
  return members.flatMap(({ name, schedule, maxConcurrency }) => {
    const own = byName.get(name) ?? [];
    const usual = usualRunTime(own, ofQueue);
    if (!schedule || !usual) return [];
    const last = own.findLast((job) => job.name === name && job.createdAt < window.from);
    const lastRun = last
      ? { createdAt: last.createdAt, completedAt: Math.min(endOf(last), window.from) }
      : null;
    return { name, schedule, maxConcurrency, runMs: usual.ms, lastRun, borrowed: usual.basis === 'queue' };
  });
}

/** The runs with the `max_concurrency` that the change gives their job. */
function withNewLimits(runs: readonly Job[], { membersBefore, membersAfter }: QueueChange): Job[] {
  const earlier = groupBy(membersBefore, ({ name }) => name);
  const changed = membersAfter.filter(
    ({ name, maxConcurrency }) => !earlier.get(name)?.some((was) => was.maxConcurrency === maxConcurrency),
  );
  const limits = new Map(changed.map(({ name, maxConcurrency }) => [name, maxConcurrency]));
  return runs.map((job) => ({ ...job, maxConcurrency: limits.get(job.name) ?? job.maxConcurrency }));
}

async function costOf(change: QueueChange, history: History, namespace: string): Promise<ChangeCost> {
  const { queue, from, to, membersBefore, membersAfter, rescheduledNames, partlyJoined } = change;
  const [namesBefore, namesAfter] = [namesOf(membersBefore), namesOf(membersAfter)];
  const joiners = membersAfter.filter(({ name }) => !namesBefore.has(name));
  const isRescheduled = ({ name }: { name: string }): boolean => rescheduledNames.has(name);

  // 1. Gather the queue's runs, and those of the jobs that join it or get another schedule.
  const whole = await history.wholeWindow(queueLine(queue));
  const recent = { from: Math.max(whole.from, whole.to - RECENT), to: whole.to };
  const joiningNames = namesOf(joiners);
  const { record, runs: joining } = await pickRuns(history, queue, recent, {
    hasName: (name) => joiningNames.has(definedName(name)),
    accepts: (job) => job.agent === 'kubernetes',
  });
  const { window } = record;
  const recorded = withJoining(await runsOfQueue(history, queue, window), [], { queue, namespace });
  const haveRun = namesOf(joining);
  const withoutRuns = joiners.filter(({ name }) => !haveRun.has(name));
  const toSchedule = [...new Set([...membersAfter.filter(isRescheduled), ...withoutRuns])];
  const pastRuns = await runsNamed(history, namesOf(toSchedule.filter(({ schedule }) => schedule)), {
    from: window.from - RUN_TIME_LOOKBACK,
    to: window.to,
  });
  const hasLeft = ({ name }: Job): boolean =>
    namesBefore.has(definedName(name)) && !namesAfter.has(definedName(name));
  const recordedAfter = withNewLimits(
    withJoining(recorded, joining, { queue, namespace }).filter((job) => !hasLeft(job)),
    change,
  );

  // 2. A rescheduled periodic is played from its schedule on both sides, so that like is compared with like.
  const ofQueue = recordedAfter.filter((job) => job.queue === queue);
  // A new periodic has often been rehearsed, which tells its run time.
  const rehearsals = joining.filter(({ name }) => name !== definedName(name));
  const scheduledAfter = asPeriodics(toSchedule, [...pastRuns, ...rehearsals], ofQueue, window);
  const scheduledBefore = asPeriodics(membersBefore.filter(isRescheduled), pastRuns, ofQueue, window);
  const replayerOf = (
    runs: readonly Job[],
    scheduled: readonly Periodic[],
  ): ((capacity: number) => Replay) => {
    const replaced = namesOf(scheduled);
    const kept = runs.filter(({ name }) => !replaced.has(name));
    return plannedReplayer({ queue, namespace, record, recorded: kept, scheduled });
  };
  const ifAny = (replay: Replay): Replay | null => (replay.jobs > 0 ? replay : null);
  const before = from === null ? null : ifAny(replayerOf(recorded, scheduledBefore)(from));
  const replayAfter = replayerOf(recordedAfter, scheduledAfter);
  const after = to === null ? null : ifAny(replayAfter(to));

  // 3. Say what that leaves out.
  const shown = after ?? before;
  const borrowed = scheduledAfter.filter((periodic) => periodic.borrowed).length;
  const played = namesOf(scheduledAfter);
  const unknown = namesOf(withoutRuns.filter(({ name }) => !played.has(name))).size;
  const recordedP90Ms = before ? null : (spreadOf(joining.flatMap((job) => waitOf(job) ?? []))?.p90 ?? null);
  const caveats = [
    !shown && 'No run of this queue, or of a job that joins it, is on record.',
    ...(shown ? doubtsAbout(shown, record) : []),
    recordedP90Ms !== null &&
      'The wait before is what the joining jobs really had outside this queue, without any wait for a lease in their pods.',
    played.size > 0 &&
      `${count(played.size, 'periodic is', 'periodics are')} played by schedule, at the usual run time${borrowed > 0 ? `, which for ${borrowed} with no run on record is that of the queue's other jobs` : ''}.`,
    shown &&
      unknown > 0 &&
      `${count(unknown, 'joining job has', 'joining jobs have')} no run on record, so the waits leave that work out.`,
    shown &&
      partlyJoined > 0 &&
      `${count(partlyJoined, 'joining job shares', 'joining jobs share')} a name with a definition outside the queue. Every run of the name is counted.`,
  ].filter((caveat) => typeof caveat === 'string');
  return {
    before,
    after,
    recordedP90Ms,
    demand: after ? replayAfter(NO_LIMIT).meanRunning : 0,
    record,
    caveats,
  };
}

/** Replays each changed queue's recent traffic under the deployed config, and under the new one. */
export async function withCosts(
  changes: readonly QueueChange[],
  history: History,
  namespace: string,
): Promise<CostedChange[]> {
  const costed: CostedChange[] = [];
  for (const change of changes) costed.push({ ...change, ...(await costOf(change, history, namespace)) });
  return costed;
}
