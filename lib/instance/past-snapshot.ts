import { Admission } from '@/lib/admission/admit';
import { type Lines, countLines } from '@/lib/admission/lines';
import { STALL_AFTER, endedRecently } from '@/lib/admission/stall';
import { lazy } from '@/lib/domain/collections';
import { END_UNKNOWN, type Job } from '@/lib/domain/job';
import type { JobFinder } from '@/lib/domain/job-index';
import { type Limits, NO_LIMIT } from '@/lib/domain/limits';
import { lineKey, linesOf, queueLine } from '@/lib/domain/line';
import { withMoreJobs } from '@/lib/domain/more-jobs';
import { rewind } from '@/lib/domain/rewind';
import { DAY, toTimestamp } from '@/lib/domain/time';
import { finishedRunsIn, recentRunsIn } from '@/lib/history/finished-runs';
import type { History } from '@/lib/history/history';
import { enoughRunsOf, forecastWindow, toppedUp } from '@/lib/history/older-runs';
import { rewoundHistory, rewoundJobs } from '@/lib/history/rewound';
import { gapsIn } from '@/lib/history/spans';
import type { ForecastCache } from './forecast-cache';
import { liveFieldsOfPast } from './live-facts';
import type { Snapshot } from './snapshot';

/** How far ahead a start is looked for that shows that a queue was not closed. */
const LOOK_AHEAD = 7 * DAY;

/** Begins the warning about a time that the record lacks altogether, and not just in part. */
const NO_RECORD = 'No record of that time';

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
  const jobs = withMoreJobs(rewoundJobs(present.jobs, time), active);
  const runs = await runsThen(history, jobs, [...lines.all.running, ...lines.all.waiting], time);
  const rewound = rewoundHistory(history, time);
  return {
    ...present,
    ...liveFieldsOfPast(present.live),
    now: time,
    knownUntil: time,
    past: true,
    source: {
      ...source,
      partial,
      noRecord: gaps.some((gap) => gap.startsWith(NO_RECORD)),
      warnings: [...source.warnings, ...gaps],
    },
    limitsInDoubt:
      present.limitsInDoubt || [limits.global, ...limits.queues.values()].some(({ doubt }) => doubt),
    admission: new Admission(lines, limits, time, {
      complete: !source.stale && !partial && !present.limitsInDoubt,
      ended,
    }),
    jobs,
    ...runs,
    history: rewound,
    recentHistory: rewound,
    forecasts,
  };
}

/** The finished runs that the forecasts of that time go by. A past is kept whole in memory, so it takes fewer. */
async function runsThen(
  history: History,
  jobs: JobFinder,
  active: readonly Job[],
  time: number,
): Promise<Pick<Snapshot, 'finishedRuns' | 'otherRuns'>> {
  const recent = finishedRunsIn(jobs);
  const lines = [...new Map(active.flatMap(linesOf).map((line) => [lineKey(line), line])).values()];
  // The store would give back the runs that the source still holds, which is most of the cost of a recent past.
  const wanted = lines
    .map((line) => ({ line, most: enoughRunsOf(line).most / 4 }))
    .filter(({ line, most }) => recent(line).length < most);
  const stored = await history.latestStored(wanted, forecastWindow(time));
  const byLine = new Map(
    wanted.map(({ line }, at) => [lineKey(line), lazy(() => toppedUp(line, recent(line), stored[at] ?? []))]),
  );
  const otherRuns = lazy(() => {
    const runs = [...stored.flat(), ...recentRunsIn(jobs)(time)].filter(({ state }) => state !== END_UNKNOWN);
    return [...new Map(runs.map((job) => [job.uid, job])).values()];
  });
  return { finishedRuns: (line) => byLine.get(lineKey(line))?.() ?? recent(line), otherRuns };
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
    recentHistory: rewoundHistory(present.recentHistory, time),
    forecasts,
  };
}

export const withWarning = (snapshot: Snapshot, warning: string): Snapshot => ({
  ...snapshot,
  source: { ...snapshot.source, warnings: [...snapshot.source.warnings, warning] },
});

/** What the record lacks at this time, as sentences. */
async function gapsAt({ history, config, now, source, store }: Snapshot, time: number): Promise<string[]> {
  const { from, sweptBefore } = await history.coverage();
  const sinker = `Sinker removes jobs created before ${toTimestamp(now - config.maxJobAgeMs)}`;
  if (time < from) {
    const swept = sweptBefore !== null || (!store && time < now - config.maxJobAgeMs);
    const cause = swept ? ` ${sinker}.` : '';
    return [`${NO_RECORD}: the jobs go back only to ${toTimestamp(from)}.${cause}`];
  }
  const whole = await history.wholeWindow();
  if (time < whole.from) return [`${sinker}, so some that were active at this time may be missing.`];
  const spans = await history.spans();
  const around = spans.filter((span) => span.from <= time && time <= span.to);
  if (around.length === 0) {
    const gap = gapsIn({ from, to: now }, spans).find((one) => one.from <= time && time <= one.to);
    const when = gap ? ` from ${toTimestamp(gap.from)} to ${toTimestamp(gap.to)}` : '';
    return [`${NO_RECORD}: Berth was not watching${when}, so jobs that were active may be missing.`];
  }
  if (around.every(({ kind }) => kind === 'files'))
    return ['This time is known only from imported prowjob.json files, so some jobs may be missing.'];
  return !source.partial && around.every(({ partial }) => partial)
    ? ['This time was recorded from a partial view, such as Deck’s, so hidden jobs may be missing.']
    : [];
}

/** Where the limits are not on record, a queue counts as paused or undefined only if its jobs bear that out. */
async function limitsThen({ history, now }: Snapshot, lines: Lines, time: number): Promise<Limits> {
  const limits = await history.limitsAt(time);
  const queues = new Map(limits.queues);
  for (const name of new Set([...limits.queues.keys(), ...lines.queue.keys()])) {
    const limit = limits.queues.get(name);
    if (limit && !(limit.doubt && limit.value === 0)) continue;
    const runs = await history.runsOf(queueLine(name), { from: time, to: Math.min(now, time + LOOK_AHEAD) });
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
