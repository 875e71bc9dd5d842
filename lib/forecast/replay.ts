import { IncrementalAdmission } from '@/lib/admission/incremental-admission';
import type { Replay } from '@/lib/domain/estimate';
import { type Job, isRunning, isTriggered } from '@/lib/domain/job';
import type { LineRef } from '@/lib/domain/line';
import { hashText, toFraction } from './hash';
import { type FixedEvent, checksFor, playForward } from './play-forward';
import { countUpTo, spreadOf } from '@/lib/domain/quantiles';
import { runModel } from './run-model';
import type { FinishedRuns } from './run-times';
import {
  PLANK_RECHECK,
  type TimeWindow,
  endOf,
  startOf,
  utilisationOf,
  waitOf,
} from '@/lib/domain/run-interval';
import { type Traffic, type TrafficInput, trafficOf } from './replay-traffic';
import { isOfLine, triedLimit } from './tried-limit';
import { NO_LIMIT } from '@/lib/domain/limits';

export interface ReplayInput extends TrafficInput {
  /** -1 is no limit. For a job's line it takes the place of every run's `max_concurrency`. */
  readonly capacity: number;
  readonly now: number;
  readonly finishedRuns: FinishedRuns;
  /** The spans in which runs may have gone unrecorded. */
  readonly gaps?: readonly TimeWindow[];
  /** The capacities that queues had over time. They take the place of `capacityOf`, but not of a tried capacity. */
  readonly capacitySteps?: ReadonlyMap<string, readonly { from: number; capacity: number | null }[]>;
}

export type { Replay };

/** In place of a capacity: a queue follows its `capacitySteps`, and each run keeps its own `max_concurrency`. */
export const AS_CONFIGURED = 'as-configured';

type Capacity = number | typeof AS_CONFIGURED;

/** What one job does in a replay, whatever the capacity. */
interface ReplayedJob {
  readonly job: Job;
  /** False for a job that keeps its recorded times: it ran before the window, or the limit cannot move it. */
  readonly replayed: boolean;
  /** When it begins to compete for a slot: at its creation, unless that was in a gap of the record. */
  readonly arrivesAt: number;
  /** How long Plank really took to notice that the job could start. */
  readonly lag: number;
  /** For a job that never started: a slot that frees after this comes too late for Plank to notice. */
  readonly lastUsableSlotAt: number;
  readonly guessed: boolean;
  endIfStartedAt(start: number): number;
}

/** The window's traffic, played again at another capacity. */
export const replay = (input: ReplayInput): Replay => prepareReplay(input)(input.capacity);

/** Does once what does not depend on the capacity. */
export function prepareReplay(input: Omit<ReplayInput, 'capacity'>): (capacity: Capacity) => Replay {
  const traffic = trafficOf(input);
  const { jobs, window } = traffic;
  const entries = replayedJobsOf(traffic, input);
  const events = entries.flatMap((entry, index) => fixedEventsOf(entry, index, window.from, input.now));
  for (const [queue, steps] of input.capacitySteps ?? []) {
    const index = jobs.findIndex((job) => job.queue === queue);
    for (const { from, capacity } of index < 0 ? [] : steps)
      events.push({ action: 'resize', time: Math.max(window.from, from), index, capacity });
  }
  events.sort((a, b) => a.time - b.time);
  const { line, capacityOf = () => NO_LIMIT } = input;
  const eventsOfTrial = events.filter(
    ({ action, index }) => action !== 'resize' || line.kind === 'job' || jobs[index]?.queue !== line.name,
  );
  const measured = entries.filter(({ job, replayed }) => replayed && isOfLine(job, line));
  const inherited = measured.filter(
    ({ job, arrivesAt }) => job.createdAt < window.from || arrivesAt > job.createdAt + PLANK_RECHECK,
  ).length;
  const recordedWaitMs = spreadOf(measured.flatMap(({ job }) => waitOf(job) ?? []));
  const successions = successionsOf(entries, line);

  return (capacity) => {
    const waits: number[] = [];
    const unstarted = new Set(measured);
    let heldMs = 0;
    let guessedRuns = 0;
    const ends = new Float64Array(entries.length).fill(Infinity);
    const begin = (index: number, time: number): number => {
      const entry = entries[index] as ReplayedJob;
      const { job } = entry;
      // Plank looks at a new job at once, so one that finds a free slot does not get the lag of its real wait.
      const startsAtOnce = time === job.createdAt && (startOf(job) ?? Infinity) - time > PLANK_RECHECK;
      const start = entry.replayed && !startsAtOnce ? time + entry.lag : time;
      if (time > job.createdAt && time > entry.lastUsableSlotAt) return Infinity;
      const end = entry.replayed ? entry.endIfStartedAt(start) : endOf(job);
      ends[index] = end;
      if (isOfLine(job, line)) heldMs += Math.max(0, Math.min(end, window.to) - start);
      if (unstarted.delete(entry)) {
        waits.push(start - job.createdAt);
        if (entry.guessed) guessedRuns++;
      }
      return end;
    };
    const tried = capacity === AS_CONFIGURED ? null : triedLimit(line, capacity, capacityOf);
    const gates = new IncrementalAdmission(
      tried ? jobs.map(tried.applyTo) : jobs,
      tried?.capacityOf ?? capacityOf,
    );
    const tieBreak = (index: number): number => index / jobs.length;
    const finished = playForward(gates, {
      events: tried ? eventsOfTrial : events,
      begin,
      tieBreak,
      maxChecks: 2 * checksFor(jobs.length),
    });
    let neverStartedWaitMs: number | null = null;
    const otherWaits: number[] = [];
    for (const { job } of unstarted) {
      // A run that never starts cannot end by itself, so only an abort or an early error ends its wait.
      const waitEnd = job.state === 'aborted' || startOf(job) === null ? endOf(job) : Infinity;
      const waited = Math.max(0, Math.min(waitEnd, input.now) - job.createdAt);
      neverStartedWaitMs = Math.max(neverStartedWaitMs ?? 0, waited);
      // Leaving it out would make a capacity that starves jobs look like one with no waits.
      if (finished && capacity !== 0) (startOf(job) === null ? otherWaits : waits).push(waited);
    }
    return {
      jobs: measured.length,
      utilisation: capacity === AS_CONFIGURED ? null : utilisationOf(heldMs, capacity, window),
      meanRunning: utilisationOf(heldMs, 1, window) ?? 0,
      waitMs: spreadOf(waits),
      recordedWaitMs,
      p90WithUnstartedMs: spreadOf([...waits, ...otherWaits])?.p90 ?? null,
      neverStarted: unstarted.size,
      neverStartedWaitMs,
      inherited,
      guessedRuns,
      piledUp: successions.filter(({ last, nextAt }) => (ends[last] as number) > nextAt).length,
      from: window.from,
      complete: finished && traffic.complete,
    };
  };
}

/** Each run of a periodic that really ran and ended before the next one was created, with the time of that. */
function successionsOf(entries: readonly ReplayedJob[], line: LineRef): { last: number; nextAt: number }[] {
  const lastOf = new Map<string, number>();
  return entries.flatMap(({ job }, index) => {
    if (job.type !== 'periodic' || !isOfLine(job, line)) return [];
    const last = lastOf.get(job.name) ?? -1;
    lastOf.set(job.name, index);
    const before = entries[last];
    return before?.replayed && !before.guessed && endOf(before.job) <= job.createdAt
      ? { last, nextAt: job.createdAt }
      : [];
  });
}

function replayedJobsOf(
  { jobs, window, isAffected }: Traffic,
  input: Omit<ReplayInput, 'capacity'>,
): ReplayedJob[] {
  const { now } = input;
  // Nothing follows a gap at the end, so no backlog has to be carried over it.
  const gaps = input.gaps?.filter(({ to }) => to < window.to) ?? [];
  const ends = new Float64Array(jobs.map(endOf)).sort();
  return jobs.map((job) => {
    const started = startOf(job);
    const ended = endOf(job);
    const replayed = isAffected(job) && (started === null || started >= window.from);
    const ran = started === null ? 0 : Math.max(0, Math.min(ended, now) - started);
    const freedAt = Math.max(job.createdAt, ends[countUpTo(ends, started ?? 0) - 1] ?? -Infinity);
    const lag = started === null ? 0 : Math.max(0, Math.min(PLANK_RECHECK, started - freedAt));
    // The jobs ahead of one that was created in a gap are missing. It keeps the wait that it had there, or a
    // standing backlog would be lost for the rest of the replay.
    const gap = gaps.find(({ from, to }) => job.createdAt > from && job.createdAt < to);
    const arrivesAt = gap
      ? Math.max(job.createdAt, Math.min(gap.to, (started ?? ended) - lag))
      : job.createdAt;
    const lastUsableSlotAt = started === null ? Math.min(ended, now) - PLANK_RECHECK : Infinity;
    const guessed = lacksFullRun(job);
    const endIfStartedAt = (start: number): number => {
      if (!guessed) return start + ran;
      if (isRunning(job) && job.completedAt !== null) return Infinity;
      const drawn = runModel(job, input, ran)?.draw(toFraction(hashText(job.id)));
      // With nothing to go by, the job is not counted on to have ended yet.
      return Math.min(ended, drawn === undefined ? Math.max(now, start + ran) : start + drawn);
    };
    return { job, replayed, arrivesAt, lag, lastUsableSlotAt, guessed, endIfStartedAt };
  });
}

/** Whether the record lacks the job's full run time. */
const lacksFullRun = (job: Job): boolean =>
  isRunning(job) || startOf(job) === null || job.state === 'aborted';

function fixedEventsOf(
  { job, replayed, arrivesAt }: ReplayedJob,
  index: number,
  from: number,
  now: number,
): FixedEvent[] {
  const event = (action: FixedEvent['action'], time: number): FixedEvent => ({
    action,
    time: Math.max(from, time),
    index,
  });
  const started = startOf(job);
  const ended = endOf(job);
  const abandoned = isTriggered(job) && job.completedAt !== null;
  const events = [replayed && !abandoned ? event('wait', arrivesAt) : event('block', job.createdAt)];
  // A little early, or a job of the same second would take the slot while Plank had yet to notice it.
  if (!replayed && started !== null)
    events.push(event('run', Math.max(job.createdAt, started - PLANK_RECHECK)));
  // An abort comes from outside, so it keeps its time. A job that still waits has no wait on record past now.
  else if (isTriggered(job)) events.push(event('leave', Math.max(now, job.createdAt)));
  else if (lacksFullRun(job) && ended < Infinity) events.push(event('leave', ended));
  return events;
}
