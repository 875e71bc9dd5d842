import type { Job } from '@/lib/domain/job';
import type { JobSource, SourceEvent } from '@/lib/domain/job-source';

/**
 * Starts a source and applies its changes. The function returned gives the jobs so far, or null before the
 * first full view. A change that does not fit the jobs before it throws.
 */
export function collectJobs(
  source: JobSource,
  afterEvent: (event: SourceEvent, jobs: () => Job[] | null) => void = () => {},
): () => Job[] | null {
  let byId: Map<string, Job> | null = null;
  const jobs = (): Job[] | null => byId && [...byId.values()];
  source.start((event) => {
    if (event.type === 'relisted') {
      byId = new Map(event.jobs.map((job) => [job.id, job]));
    } else if (event.type !== 'status') {
      const id = event.type === 'removed' ? event.id : event.job.id;
      if (!byId || byId.has(id) === (event.type === 'added')) {
        throw new Error(`Job ${id} cannot be ${event.type} now.`);
      }
      if (event.type === 'removed') byId.delete(id);
      else byId.set(id, event.job);
    }
    afterEvent(event, jobs);
  });
  return jobs;
}
