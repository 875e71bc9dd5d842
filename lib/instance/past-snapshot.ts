import { Admission } from '@/lib/admission/admit';
import { type Lines, countLines } from '@/lib/admission/lines';
import { STALL_AFTER, endedRecently } from '@/lib/admission/stall';
import { lazy } from '@/lib/domain/collections';
import { type Limits, NO_LIMIT } from '@/lib/domain/limits';
import { queueLine } from '@/lib/domain/line';
import { rewind } from '@/lib/domain/rewind';
import { toTimestamp } from '@/lib/domain/time';
import { finishedRunsIn, recentRunsIn } from '@/lib/history/finished-runs';
import { rewoundHistory, rewoundJobs } from '@/lib/history/rewound';
import type { ForecastCache } from './forecast-cache';
import type { Snapshot } from './snapshot';

/** The same Prow as it stood at an earlier time, rebuilt from its history. */
export async function pastSnapshot(
  present: Snapshot,
  time: number,
  forecasts: ForecastCache,
): Promise<Snapshot> {
  const { history, source, admission } = present;
  const active = rewind(await history.activeDuring({ from: time - STALL_AFTER, to: time }), time);
  const lines = countLines(active, admission.lines.namespace);
  const limits = await limitsThen(present, lines, time);
  const gaps = await gapsAt(present, time);
  const partial = source.partial || gaps.length > 0;
  const ended = active.filter((job) => endedRecently(job, time));
  const jobs = rewoundJobs(present.jobs, time);
  return {
    ...present,
    now: time,
    knownUntil: time,
    past: true,
    source: { ...source, partial, warnings: [...source.warnings, ...gaps] },
    limitsInDoubt:
      present.limitsInDoubt || [limits.global, ...limits.queues.values()].some(({ doubt }) => doubt),
    admission: new Admission(lines, limits, time, {
      complete: !source.stale && !partial && !present.limitsInDoubt,
      ended,
    }),
    jobs,
    finishedRuns: finishedRunsIn(jobs),
    otherRuns: lazy(() => recentRunsIn(jobs)(time)),
    history: rewoundHistory(history, time),
    forecasts,
  };
}

/** The same jobs with the clock set later. Nothing is known of the time added, so the verdicts stay as they are. */
export function laterSnapshot(present: Snapshot, time: number, forecasts: ForecastCache): Snapshot {
  const what = present.source.kind === 'file' ? 'the saved list ends' : 'the present';
  const warning =
    `The clock is set later than ${what}, at ${toTimestamp(present.now)}. ` +
    'Jobs are shown as they stood then, and the time since raises no alarm.';
  return {
    ...withWarning(present, warning),
    now: time,
    history: rewoundHistory(present.history, time),
    forecasts,
  };
}

export const withWarning = (snapshot: Snapshot, warning: string): Snapshot => ({
  ...snapshot,
  source: { ...snapshot.source, warnings: [...snapshot.source.warnings, warning] },
});

/** What the record lacks at this time, as sentences. */
async function gapsAt({ history, config, now }: Snapshot, time: number): Promise<string[]> {
  const { from, sweptBefore } = await history.coverage();
  const sinker = `Sinker removes jobs created before ${toTimestamp(now - config.maxJobAgeMs)}`;
  if (time < from) {
    const cause = sweptBefore !== null || time < now - config.maxJobAgeMs ? ` ${sinker}.` : '';
    return [`No record of that time: the jobs go back only to ${toTimestamp(from)}.${cause}`];
  }
  const whole = await history.wholeWindow();
  return time < whole.from ? [`${sinker}, so some that were active at this time may be missing.`] : [];
}

/** Where the limits are not on record, a queue counts as paused or undefined only if its jobs bear that out. */
async function limitsThen({ history, now }: Snapshot, lines: Lines, time: number): Promise<Limits> {
  const limits = await history.limitsAt(time);
  const queues = new Map(limits.queues);
  for (const name of new Set([...limits.queues.keys(), ...lines.queue.keys()])) {
    const limit = limits.queues.get(name);
    if (limit && !(limit.doubt && limit.value === 0)) continue;
    const runs = await history.runsOf(queueLine(name), { from: time, to: now });
    const nextStart = runs.reduce(
      (first, { startedAt }) =>
        startedAt !== null && startedAt >= time ? Math.min(first, startedAt) : first,
      Infinity,
    );
    const assumed = limit !== undefined || limits.global.doubt !== undefined;
    // A file that defined the queue may be gone, and then only a start that no record explains tells of it.
    const contradicted = assumed
      ? nextStart < Infinity || !lines.queue.get(name)?.waiting.length
      : nextStart < Infinity && !(await history.limitsAt(nextStart)).queues.has(name);
    if (contradicted) queues.set(name, { value: NO_LIMIT, changedAt: null, doubt: 'unknown' });
  }
  return { ...limits, queues };
}
