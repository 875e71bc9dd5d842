import type { Rule } from '../finding';

export const unusedQueue: Rule = ({ hasJobs, queues, members, tests, namedInBrokenFile }) => {
  if (!hasJobs) return [];
  const tested = new Set(tests.map(({ queue }) => queue));
  return [...queues.values()]
    .filter(
      ({ name }) =>
        !members.has(name) &&
        !tested.has(name) &&
        !namedInBrokenFile.jobs(name) &&
        !namedInBrokenFile.tests(name),
    )
    .map(({ name, definedAt }) => ({
      code: 'unused-queue',
      message: `no job or test in the checked files names job queue ${name}`,
      fix: "Assign jobs with job_queue_name, or remove the queue, unless a repository's own .prow.yaml uses it.",
      place: definedAt,
      queue: name,
    }));
};
