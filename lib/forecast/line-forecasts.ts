import type { LineStatus } from '@/lib/admission/line-status';
import type { Job } from '@/lib/domain/job';
import type { Range } from '@/lib/domain/quantiles';
import type { Score } from './calibration';
import type { FinishForecast } from './finish-forecasts';
import { earliestOf, latestOf, rangeOf } from './simulated-times';
import { initialAction } from './simulation-input';
import type { StartForecast, StartRange } from './start-forecasts';
import { type Widenings, widen, wideningOf } from './widening';

export interface LineForecast {
  /** When the line starts its next job, whichever that is. Null if no waiting job has a forecast. */
  readonly nextStart: StartRange | null;
  /** When the last job that waits now has started. Null if none waits, or one of them has no forecast. */
  readonly emptyBy: Range | null;
  /** When the jobs that run now have all ended. Null if none runs, or one of them has no forecast. */
  readonly idleBy: Range | null;
  /** For a job's limit: when its running and waiting runs have all ended. Null if one of them has no forecast. */
  readonly allEndedBy: Range | null;
  /** How many of the line's recent forecasts held. Null with too few to tell. */
  readonly score: Score | null;
}

/** What is known of a group's jobs, by id. */
interface JobForecasts {
  readonly starts: ReadonlyMap<string, StartForecast>;
  /** Of the waiting jobs that have a forecast, before widening, which would move the first and last of a tie twice. */
  readonly simulatedStarts: ReadonlyMap<string, Float64Array>;
  readonly finishes: ReadonlyMap<string, FinishForecast>;
  readonly widenings: Widenings;
  readonly now: number;
}

/** Any job may be the first or the last, so each figure is found simulation by simulation. */
export function lineTimesOf(
  { kind, running, waiting }: LineStatus,
  { starts, simulatedStarts, finishes, widenings, now }: JobForecasts,
): Omit<LineForecast, 'score'> {
  const backlog = waiting.filter((job) => initialAction(job) === 'wait');
  const startTimes = backlog.flatMap(({ id }) => simulatedStarts.get(id) ?? []);
  const lastEndOf = (jobs: readonly Job[]): Range | null => {
    const endTimes = jobs.flatMap(({ id }) => {
      const finish = finishes.get(id);
      return finish?.kind === 'forecast' ? finish.ends : [];
    });
    return jobs.length > 0 && endTimes.length === jobs.length ? rangeOf(latestOf(endTimes)) : null;
  };
  const idleBy = lastEndOf(running);
  const first = backlog.find(({ id }) => simulatedStarts.has(id));
  const startRange = (times: Float64Array, job: Job): Range =>
    rangeOf(widen(times, now, wideningOf({ widenings }, job).starts));
  const last = backlog.at(-1);
  const emptyBy =
    last && startTimes.length === backlog.length ? startRange(latestOf(startTimes), last) : null;
  const firstStart = first && starts.get(first.id);
  return {
    nextStart:
      first && firstStart?.kind === 'forecast'
        ? { ...firstStart, ...startRange(earliestOf(startTimes), first) }
        : null,
    emptyBy: emptyBy?.p90 === Infinity ? null : emptyBy,
    idleBy,
    allEndedBy: kind === 'queue' ? null : last ? lastEndOf([...running, ...backlog]) : idleBy,
  };
}
