import type { Job } from '@/lib/domain/job';
import { countUpTo, quantile } from '@/lib/domain/quantiles';
import { runsOf } from './run-times';

export interface UsualRunTime {
  readonly ms: number;
  /** Whether it is that of the job's own runs, or of its queue's. */
  readonly basis: 'own' | 'queue';
  readonly samples: number;
}

/** The median of a job's finished runs or, if it has none, of its queue's. */
export function usualRunTime(own: readonly Job[], ofQueue: readonly Job[]): UsualRunTime | null {
  const basis = runsOf(own).count > 0 ? 'own' : 'queue';
  const { sorted, count } = runsOf(basis === 'own' ? own : ofQueue);
  return count > 0 ? { ms: quantile(sorted, 0.5), basis, samples: count } : null;
}

/** The median of the finished runs that lasted longer than `elapsed`, if any did. */
export function runTimeBeyond(finished: readonly Job[], elapsed: number): number | null {
  const { sorted } = runsOf(finished);
  const longer = sorted.subarray(countUpTo(sorted, elapsed));
  return longer.length > 0 ? quantile(longer, 0.5) : null;
}
