import type { Rule } from '../finding';

export const unenforcedQueue: Rule = ({ jobs, subjects }) =>
  jobs
    .filter(({ queue, agent }) => queue !== null && agent !== 'kubernetes')
    .map((job) => ({
      code: 'unenforced-queue',
      message: `job ${job.name} names queue ${job.queue}, but its agent is ${job.agent}, and Plank queues only kubernetes jobs`,
      fix: 'Remove job_queue_name and limit the job where it runs, or use the kubernetes agent.',
      place: job.place,
      queue: job.queue,
      about: [subjects.ofJob(job)],
    }));
