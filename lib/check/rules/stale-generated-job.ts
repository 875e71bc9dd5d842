import { formatPlace } from '@/lib/config/queues';
import { listOf } from '@/lib/domain/words';
import type { RuleFinding, Rule } from '../finding';
import type { CheckModel } from '../model';
import type { JobDefinition } from '../read/jobs';

const code = 'stale-generated-job';
const REGENERATE = 'Run `make update`, and commit the jobs that it writes.';

const inQueue = (queue: string | null): string => (queue === null ? 'no queue' : `queue ${queue}`);

function disagreement(job: JobDefinition, { pairing, testedRepos, subjects }: CheckModel): RuleFinding[] {
  const test = pairing.get(job);
  if (!job.generated || job.queue === (test?.queue ?? null)) return [];
  // If its ci-operator config is broken or not given, a job's test is unknown rather than missing.
  if (!test && !testedRepos.has(job.repo ?? '')) return [];
  const source = test
    ? `its test ${test.name} (${formatPlace(test.place)}) has ${inQueue(test.queue)}`
    : 'no ci-operator test generates it';
  const handEdit = 'If the job was edited by hand, move job_queue_name onto a test first, or it is lost.';
  return [
    {
      code,
      message: `generated job ${job.name} has ${inQueue(job.queue)}, but ${source}`,
      fix: job.queue === null ? REGENERATE : `${REGENERATE} ${handEdit}`,
      place: job.place,
      queue: test?.queue ?? job.queue,
      otherFiles: test ? [test.place.file] : [],
      about: test ? [subjects.ofJob(job), subjects.ofTest(test)] : [subjects.ofJob(job)],
    },
  ];
}

function notGenerated({ inputs, jobs, tests, subjects, namedInBrokenFile }: CheckModel): RuleFinding[] {
  const queued = tests.filter(({ queue }) => queue !== null);
  if (inputs.jobConfigPath === undefined || queued.length === 0) return [];
  const missing = new Set(queued.flatMap((test) => test.jobs.map(({ name }) => name)));
  for (const { name } of jobs) missing.delete(name);
  return queued.flatMap((test): RuleFinding[] => {
    const names = test.jobs
      .map(({ name }) => name)
      .filter((name) => missing.has(name) && !namedInBrokenFile.jobs(name));
    if (names.length === 0) return [];
    const message = `test ${test.name} has ${inQueue(test.queue)}, but the job tree lacks ${listOf(names)}`;
    return [
      {
        code,
        message,
        fix: REGENERATE,
        place: test.place,
        queue: test.queue,
        about: [subjects.ofTest(test)],
      },
    ];
  });
}

export const staleGeneratedJob: Rule = (model) => [
  ...model.jobs.flatMap((job) => disagreement(job, model)),
  ...notGenerated(model),
];
