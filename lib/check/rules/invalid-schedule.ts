import type { Rule, RuleFinding } from '../finding';
import type { ScheduleFault } from '../read/schedule';

const code = 'invalid-schedule';

const effectOf = ({ loads }: ScheduleFault): string =>
  loads
    ? 'Horologium never starts this job, nor any cron job that it has yet to load after it'
    : 'Prow refuses the whole config, and keeps the last one that it loaded';

export const invalidSchedule: Rule = ({ jobs, tests, pairing, subjects }) => {
  const faulty = jobs.filter(({ timing }) => timing?.fault);
  const copied = new Set(faulty.map((job) => pairing.get(job)));
  return [
    ...faulty.flatMap((job): RuleFinding[] => {
      const { fault, place } = job.timing ?? {};
      if (!fault || !place) return [];
      const remedy = job.generated
        ? 'Correct it on the ci-operator test, and run `make update`'
        : 'Correct it';
      return [
        {
          code,
          message: `periodic ${job.name}: ${fault.reason}`,
          fix: `${remedy}. Until then ${effectOf(fault)}.`,
          place,
          queue: job.queue,
          about: [subjects.ofJob(job)],
          ...(!fault.loads && { rejects: 'job-file' }),
        },
      ];
    }),
    ...tests.flatMap((test): RuleFinding[] => {
      const { fault, place } = test.timing ?? {};
      if (!fault || !place || copied.has(test)) return [];
      return [
        {
          code,
          message: `test ${test.name}: ${fault.reason}`,
          fix: `Correct it before \`make update\` copies it to a job, or ${effectOf(fault)}.`,
          place,
          queue: test.queue,
          about: [subjects.ofTest(test)],
        },
      ];
    }),
  ];
};
