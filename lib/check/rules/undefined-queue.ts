import { distance } from 'fastest-levenshtein';
import { resolvePlain, scalarToString } from '@/lib/config/go-scalars';
import { formatPlace } from '@/lib/config/queues';
import type { RuleFinding, Rule } from '../finding';
import type { IgnoredSetting } from '../read/ignored-settings';

/** The nearest defined name, as a suggestion if it is near enough to be a typo. */
function hint(name: string, defined: readonly string[]): string {
  const gaps = defined.map((other) => distance(name.toLowerCase(), other.toLowerCase()));
  const least = gaps.reduce((a, b) => Math.min(a, b), Infinity);
  const nearest = defined[gaps.indexOf(least)];
  if (nearest === undefined) return 'no queue is defined';
  return least <= Math.max(2, name.length / 3)
    ? `did you mean ${nearest}?`
    : `the nearest defined name is ${nearest}`;
}

interface Advice {
  readonly hint: string;
  readonly fix: string;
  readonly otherFiles?: readonly string[];
}

const unquoted = (name: string): string => scalarToString(resolvePlain(name));

function advise(name: string, defined: readonly string[], ignored: readonly IgnoredSetting[]): Advice {
  const lost = ignored.find(({ queues }) => queues?.includes(name));
  if (lost) {
    return {
      hint: 'its capacity is written where Prow ignores it',
      fix: `Correct ${lost.key} at ${formatPlace(lost.place)}. Nothing needs to change here.`,
      otherFiles: [lost.place.file],
    };
  }
  // Without quotes YAML changes some names, such as 4.20 to 4.2 and `on` to true, on the job or in the definition.
  const meant = defined.find((other) => unquoted(other) === name);
  if (meant !== undefined) {
    return {
      hint: `did you mean ${meant}? Without quotes, YAML reads it as ${name}`,
      fix: `Quote the name: job_queue_name: "${meant}".`,
    };
  }
  const fix = `Correct job_queue_name, or define ${name} under plank.job_queue_capacities.`;
  if (!defined.includes(unquoted(name))) return { hint: hint(name, defined), fix };
  return {
    hint: `${unquoted(name)} is defined, which is how YAML reads ${name} without quotes`,
    fix: `Quote the name under plank.job_queue_capacities: "${name}". If ${unquoted(name)} is meant, correct job_queue_name.`,
  };
}

export const undefinedQueue: Rule = ({ queues, ignored, jobs, tests, subjects, namedInBrokenFile }) => {
  const advices = new Map<string, Advice | null>();
  function check(
    queue: string | null,
    user: () => Pick<RuleFinding, 'place' | 'about' | 'rejects'> & { label: string },
  ): RuleFinding[] {
    if (queue === null || queues.has(queue)) return [];
    if (!advices.has(queue))
      advices.set(queue, namedInBrokenFile.config(queue) ? null : advise(queue, [...queues.keys()], ignored));
    const advice = advices.get(queue);
    if (!advice) return [];
    const { label, ...details } = user();
    const message = `invalid job queue name ${queue} on ${label}; ${advice.hint}`;
    return [
      { code: 'undefined-queue', message, fix: advice.fix, otherFiles: advice.otherFiles, queue, ...details },
    ];
  }
  return [
    ...jobs.flatMap((job) =>
      check(job.queue, () => ({
        label: `job ${job.name}`,
        place: job.place,
        about: [subjects.ofJob(job)],
        rejects: 'undefined-queue',
      })),
    ),
    ...tests.flatMap((test) =>
      check(test.queue, () => ({
        label: `test ${test.name}`,
        place: test.place,
        about: [subjects.ofTest(test)],
      })),
    ),
  ];
};
