import { join } from 'node:path';
import { scratchDir } from './berth';
import { prowJob } from './deck-jobs';

export const at = (time: string) => `2026-12-01T${time}:00Z`;

export const configWith = (capacities: Record<string, number>, more = '') =>
  `prowjob_namespace: ci\nplank:\n  job_queue_capacities:\n${Object.entries(capacities)
    .map(([name, capacity]) => `    ${JSON.stringify(name)}: ${capacity}\n`)
    .join('')}${more}`;

/** One job runs in `gpu` and two wait, at 11:10. */
export const threeJobs = [
  prowJob('holder', { status: { state: 'pending', pendingTime: at('11:00') } }),
  prowJob('first', { metadata: { creationTimestamp: at('11:05') } }),
  prowJob('second', { metadata: { creationTimestamp: at('11:10') } }),
];

/** Six runs that took 41 to 46 minutes. */
export const finishedRuns = (spec = {}) =>
  [1, 2, 3, 4, 5, 6].map((hour) =>
    prowJob(`done-${hour}`, {
      metadata: { creationTimestamp: at(`0${hour}:00`) },
      spec: { job: 'job-holder', refs: undefined, type: 'periodic', ...spec },
      status: { state: 'success', pendingTime: at(`0${hour}:00`), completionTime: at(`0${hour}:4${hour}`) },
    }),
  );

/** A saved list and its config on disk, with the flags that read them. */
export function savedProw(
  jobs: object[] = threeJobs,
  config = configWith({ gpu: 1 }),
  files: Record<string, string> = {},
) {
  const dir = scratchDir({ 'jobs.json': JSON.stringify({ items: jobs }), 'config.yaml': config, ...files });
  const configPath = join(dir, 'config.yaml');
  return { dir, configPath, flags: ['--prowjobs', join(dir, 'jobs.json'), '--config-path', configPath] };
}
