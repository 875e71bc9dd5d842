import type { Job } from '@/lib/domain/job';
import { count } from '@/lib/domain/words';

/**
 * Lists that were joined repeat jobs, and jobs that never reached a cluster can share one name.
 * A repeat must not count twice, and a different job of the same name must count and have a link of its own.
 */
export function withUniqueIds(listed: readonly Job[]): { jobs: readonly Job[]; warnings: string[] } {
  const taken = new Set(listed.map((job) => job.id));
  if (taken.size === listed.length) return { jobs: listed, warnings: [] };

  const identity = (job: Job): string => [job.namespace, job.id, job.uid, job.name, job.createdAt].join('\n');
  const distinct = [...new Map(listed.map((job) => [identity(job), job])).values()];
  const lastNumber = new Map<string, number>();
  const jobs = distinct.map((job) => {
    let number = (lastNumber.get(job.id) ?? 0) + 1;
    while (number > 1 && taken.has(`${job.id}~${number}`)) number++;
    lastNumber.set(job.id, number);
    return number === 1 ? job : { ...job, id: `${job.id}~${number}`, uid: `${job.uid}~${number}` };
  });

  const repeats = listed.length - jobs.length;
  const renamed = jobs.length - taken.size;
  const warnings = [];
  if (repeats > 0) {
    warnings.push(`Ignored ${count(repeats, 'repeated ProwJob')}. The last copy of each counts.`);
  }
  if (renamed > 0) {
    warnings.push(
      `Added ~2, ~3 and so on to the id of ${count(renamed, 'ProwJob')} whose name another one has. Each counts as a job of its own.`,
    );
  }
  return { jobs, warnings };
}
