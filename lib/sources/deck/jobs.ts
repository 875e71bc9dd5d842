import { InputError } from '@/lib/domain/input-error';
import type { JobChange } from '@/lib/domain/job-source';
import { type JobsById, changesBetween, indexReusing } from '../changes';
import { readJobList } from '../list';
import { type Freeze, detectFreeze } from './frozen';
import { type Connection, getFromDeck } from './request';

const PATH = '/prowjobs.js?omit=annotations,pod_spec';

export const EMPTY_LIST =
  'Deck lists no jobs, as it also does after a restart when it cannot reach its cluster';

export interface DeckJobs {
  readonly byId: JobsById;
  /** What has changed since the previous poll. */
  readonly changes: readonly JobChange[];
  /** When a poll last differed from the one before it. */
  readonly changedAt: number | null;
  readonly freeze: Freeze | null;
  readonly warnings: readonly string[];
}

/** Deck's jobs. Those that have not changed since `previous` are the same objects. */
export function loadJobs(connection: Connection, previous: DeckJobs | null): Promise<DeckJobs> {
  const now = Date.now();
  return getFromDeck(connection, PATH, async (body) => {
    const { jobs, warnings } = await readJobList(body);
    const known = previous?.byId ?? null;
    if (jobs.length === 0 && known && known.size > 0) throw new InputError(EMPTY_LIST);
    const byId = indexReusing(known, jobs);
    const changes = changesBetween(known, byId);
    const changedAt = known?.size && changes.length > 0 ? now : (previous?.changedAt ?? null);
    return { byId, changes, changedAt, freeze: detectFreeze(jobs, changedAt, now), warnings };
  });
}
