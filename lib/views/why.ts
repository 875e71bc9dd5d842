import type { JobDetail } from '@/lib/api/answers';
import { ApiError } from '@/lib/api/api-error';
import { earlierRuns, runsOfPull } from '@/lib/diagnosis/pull-runs';
import { isActive } from '@/lib/domain/job';
import { type ShownJob, isVisibleJob } from '@/lib/visibility/shown-job';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { jobDetail } from './job';
import { doubtsAboutData, whyMissing } from './parts/missing';
import { resolveOrRecall } from './parts/recall';
import { suggestFor, understoodAs } from './parts/resolve-ref';
import { type Results, resultsOf } from './pull';

const MOST_JOBS = 100;
const MOST_SUGGESTIONS = 3;

export function notFound(prow: VisibleProw, ref: string): ApiError {
  if (ref.trim() === '')
    return new ApiError('bad-request', 'The REF is empty. Give a job, a pull request or a queue.');
  const { queues, jobs } = suggestFor(prow, ref);
  const near = [...new Set([...queues, ...jobs.filter(isVisibleJob)].map(({ name }) => name))];
  const hint =
    near.length > 0
      ? [...doubtsAboutData(prow), `Did you mean ${near.slice(0, MOST_SUGGESTIONS).join(', ')}?`].join(' ')
      : `${understoodAs(ref)} ${whyMissing(prow)}`;
  return new ApiError('not-found', `No job, pull request or queue matches "${ref.trim()}". ${hint}`);
}

/** The jobs that a REF stands for: itself, a pull request's jobs, or those waiting in a queue. */
export async function whyView(
  prow: VisibleProw,
  ref: string,
): Promise<{ jobs: JobDetail[]; total: number; results: Results | null }> {
  const { queues, pulls, jobs } = await resolveOrRecall(prow, ref);
  if (queues.length + pulls.length + jobs.length === 0) throw notFound(prow, ref);
  const ofPulls = pulls.map((pull) => runsOfPull(prow, pull));
  const superseded = new Set(pulls.flatMap((pull, at) => [...earlierRuns(ofPulls[at] ?? [], pull)]));
  const all = new Set<ShownJob>([...jobs, ...ofPulls.flat(), ...queues.flatMap((queue) => queue.waiting())]);
  const currentFirst = [...all].sort((a, b) => Number(superseded.has(a)) - Number(superseded.has(b)));
  const details = currentFirst
    .slice(0, MOST_JOBS)
    .map(async (job) => ({ ...(await jobDetail(prow, job)), superseded: superseded.has(job) }));
  const [runs] = ofPulls.length === 1 ? ofPulls : [];
  const results = runs ? await resultsOf(prow, runs.filter(isActive)) : null;
  return { jobs: await Promise.all(details), total: all.size, results };
}
