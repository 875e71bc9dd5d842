import type { Job } from '@/lib/domain/job';
import { type TimeWindow, endOf, startOf, waitOf } from '@/lib/domain/run-interval';
import { SECOND } from '@/lib/domain/time';
import { kindKey } from './run-kind';

/** Stands for a wait that is not on record, and for the slot time of a run that has not ended. */
export const UNKNOWN = -1;

/** Plank's runs that started in a window, in columns, which are far quicker to store and read than jobs. */
export interface StartedRuns {
  readonly from: number;
  /** The keys that `kind` points into. */
  readonly kinds: readonly string[];
  readonly kind: readonly number[];
  /** Seconds after `from`. */
  readonly start: readonly number[];
  readonly waitSeconds: readonly number[];
  readonly heldSeconds: readonly number[];
  readonly aborted: readonly number[];
}

export function startedRuns(jobs: readonly Job[], { from, to }: TimeWindow): StartedRuns {
  const started = jobs.filter((job) => {
    const start = job.agent === 'kubernetes' ? startOf(job) : null;
    return start !== null && start >= from && start < to;
  });
  const kinds = new Map<string, number>();
  const indexOf = (key: string): number => kinds.get(key) ?? kinds.set(key, kinds.size).size - 1;
  const inSeconds = (ms: number | null): number => (ms === null || ms === Infinity ? UNKNOWN : ms / SECOND);
  const kind = started.map((job) => indexOf(kindKey(job)));
  return {
    from,
    kinds: [...kinds.keys()],
    kind,
    start: started.map((job) => ((startOf(job) as number) - from) / SECOND),
    waitSeconds: started.map((job) => inSeconds(waitOf(job))),
    heldSeconds: started.map((job) => inSeconds(endOf(job) - (startOf(job) as number))),
    aborted: started.map(({ state }) => Number(state === 'aborted')),
  };
}
