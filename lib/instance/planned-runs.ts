import type { TrafficRecord } from '@/lib/domain/estimate';
import { type Job, isPlankJob } from '@/lib/domain/job';
import { jobLine, queueLine } from '@/lib/domain/line';
import type { TimeWindow } from '@/lib/domain/run-interval';
import { DAY, MINUTE } from '@/lib/domain/time';
import { MAX_ARRIVALS } from '@/lib/forecast/replay-traffic';
import type { History } from '@/lib/history/history';
import { gapsIn, lengthOf, overlap, withQuietTimes } from '@/lib/history/spans';

/** A shorter gap is only the time between two looks at the source. */
const SHORTEST_GAP = 2 * MINUTE;
const NAMES_AT_ONCE = 20;
/** With more names than this, one question about all jobs is cheaper than one about each. */
const FEW_NAMES = 200;
const REHEARSAL_PREFIX = /^rehearse-\d+-/;

/** The name of the definition that a run comes from. A rehearsal keeps that job's queue. */
export const definedName = (name: string): string => name.replace(REHEARSAL_PREFIX, '');

export async function runsNamed(
  history: History,
  names: Iterable<string>,
  window: TimeWindow,
): Promise<Job[]> {
  const lines = [...new Set(names)].map(jobLine);
  const runs: (readonly Job[])[] = [];
  for (let at = 0; at < lines.length; at += NAMES_AT_ONCE)
    runs.push(
      ...(await Promise.all(lines.slice(at, at + NAMES_AT_ONCE).map((line) => history.runsOf(line, window)))),
    );
  return runs.flat();
}

/** Picks runs in two steps, so that only some jobs' runs have to be read. */
export interface RunFilter {
  readonly hasName: (name: string) => boolean;
  readonly accepts: (job: Job) => boolean;
}

interface PickedRuns {
  readonly record: TrafficRecord;
  readonly runs: Job[];
}

/** The runs that a filter picks for a queue, in as much of the end of `whole` as one replay can take. */
export async function pickRuns(
  history: History,
  queue: string,
  whole: TimeWindow,
  { hasName, accepts }: RunFilter,
): Promise<PickedRuns> {
  const longest = await history.endWithRuns(queueLine(queue), whole, MAX_ARRIVALS);
  const last = (length: number): TimeWindow => ({
    from: Math.max(longest.from, longest.to - length),
    to: longest.to,
  });
  const names = (await history.jobNames()).filter(hasName);
  // One day's runs tell how far back to read, so that a broad pattern does not load a whole year.
  const ofLastDay = (
    await (names.length > FEW_NAMES ? history.activeDuring(last(DAY)) : runsNamed(history, names, last(DAY)))
  ).filter((job) => hasName(job.name) && accepts(job));
  const window = last(DAY * Math.max(1, Math.floor(MAX_ARRIVALS / ofLastDay.length)));
  const runs =
    lengthOf([window]) <= DAY ? ofLastDay : (await runsNamed(history, names, window)).filter(accepts);
  const spans = withQuietTimes(await history.spans(queueLine(queue))).filter((span) => overlap(span, window));
  const record = {
    window,
    gaps: gapsIn(window, spans).filter((gap) => lengthOf([gap]) > SHORTEST_GAP),
    partial: spans.some(({ partial }) => partial),
    fromFiles: spans.some(({ kind }) => kind === 'files'),
  };
  return { record, runs };
}

/** A queue's runs, with the runs elsewhere that share a job's own limit with them. */
export async function runsOfQueue(history: History, queue: string, window: TimeWindow): Promise<Job[]> {
  const own = await history.runsOf(queueLine(queue), window);
  const limited = own.filter(({ maxConcurrency }) => maxConcurrency > 0).map(({ name }) => name);
  const sharing = await runsNamed(history, limited, window);
  return [...own, ...sharing.filter((job) => job.queue !== queue)];
}

/** The runs, with `joining` moved into the queue. Only Plank's jobs are kept. */
export function withJoining(
  runs: readonly Job[],
  joining: readonly Job[],
  { queue, namespace }: { queue: string; namespace: string },
): Job[] {
  const all = [...runs, ...joining.map((job) => ({ ...job, queue }))];
  return [...new Map(all.map((job) => [job.uid, job])).values()].filter((job) => isPlankJob(job, namespace));
}
