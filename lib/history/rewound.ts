import { oncePer } from '@/lib/domain/collections';
import type { Job } from '@/lib/domain/job';
import type { JobFinder, KeysOf } from '@/lib/domain/job-index';
import { rewind, rewindJob } from '@/lib/domain/rewind';
import type { TimeWindow } from '@/lib/domain/run-interval';
import type { History } from './history';

/** The same finder, with each job as it stood at `time`. */
export function rewoundJobs(jobs: JobFinder, time: number): JobFinder {
  const found = oncePer<KeysOf, Map<string, readonly Job[]>>(() => new Map());
  return {
    size: jobs.size,
    keys: (keysOf) => jobs.keys(keysOf),
    get(id) {
      const job = jobs.get(id);
      return (job && rewindJob(job, time)) ?? undefined;
    },
    find(keysOf, key) {
      // A job may have come by its key later, as it does by a build id.
      const then =
        found(keysOf).get(key) ??
        rewind(jobs.find(keysOf, key), time).filter((job) => keysOf(job).includes(key));
      if (then.length > 0) found(keysOf).set(key, then);
      return then;
    },
  };
}

/** The same history, knowing nothing of what came after `time`. */
export function rewoundHistory(history: History, time: number): History {
  const untilThen = <Window extends TimeWindow>(window: Window): Window => ({
    ...window,
    from: Math.min(window.from, time),
    to: time,
  });
  return {
    runsOf: async (line, window) => rewind(await history.runsOf(line, window), time),
    activeDuring: async (window) => rewind(await history.activeDuring(window), time),
    endWithRuns: (line, window, count) => history.endWithRuns(line, window, count),
    summarise: (line, window, intervals) => history.summarise(line, window, intervals),
    report: (question) => history.report(question),
    jobNames: () => history.jobNames(),
    findStored: async (lookup) =>
      rewind(await history.findStored(lookup.by === 'name' ? { ...lookup, until: time } : lookup), time),
    latestStored: (wanted, window) => history.latestStored(wanted, window),
    limitsAt: (at) => history.limitsAt(at),
    limitRecord: () => history.limitRecord(),
    spans: (line) => history.spans(line),
    coverage: async () => untilThen(await history.coverage()),
    wholeWindow: async (line) => untilThen(await history.wholeWindow(line)),
  };
}
