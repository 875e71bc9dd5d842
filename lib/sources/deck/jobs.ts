import { InputError } from '@/lib/domain/input-error';
import { type JobsById, indexReusing } from '../changes';
import { readJobList } from '../list';
import { type Connection, getFromDeck } from './request';

const PATH = '/prowjobs.js?omit=annotations,pod_spec';

export const EMPTY_FEED =
  'Deck lists no jobs, as it also does after a restart when it cannot reach its cluster';

export interface DeckJobs {
  readonly byId: JobsById;
  readonly warnings: readonly string[];
}

/** Deck's jobs. Those that have not changed since `previous` are the same objects. */
export function loadJobs(connection: Connection, previous: DeckJobs | null): Promise<DeckJobs> {
  return getFromDeck(connection, PATH, async (body) => {
    const { jobs, warnings } = await readJobList(body);
    if (jobs.length === 0 && previous && previous.byId.size > 0) throw new InputError(EMPTY_FEED);
    return { byId: indexReusing(previous?.byId ?? null, jobs), warnings };
  });
}
