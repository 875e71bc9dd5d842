import type { Lookup } from '@/lib/api/answers';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { contextOf } from './parts/context';
import { jobRows } from './parts/job-rows';
import { whyMissing } from './parts/missing';
import { lineRows } from './parts/line-rows';
import { resolveOrRecall } from './parts/recall';
import { isFound, suggestFor, understoodAs } from './parts/resolve-ref';

const MOST_MATCHES = 100;

export async function lookupView(prow: VisibleProw, ref: string): Promise<Lookup> {
  const matches = await resolveOrRecall(prow, ref);
  const found = isFound(matches);
  const { queues, pulls, jobs, path } = found ? matches : suggestFor(prow, ref);
  return {
    ...contextOf(prow),
    found,
    path,
    explanation: found || ref.trim() === '' ? null : `${understoodAs(ref)} ${whyMissing(prow)}`,
    queues: await lineRows(prow, queues.slice(0, MOST_MATCHES)),
    pulls: pulls.slice(0, MOST_MATCHES),
    jobs: await jobRows(prow, jobs.slice(0, MOST_MATCHES)),
    jobsTotal: jobs.length,
  };
}
