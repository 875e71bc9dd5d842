import { mkdirSync, renameSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { scratchDir } from '../support/berth';
import { POD_SPEC } from './pod-webhook';

export type Capacities = Record<string, number>;

const DAY = 24 * 60 * 60 * 1000;

/** A job file with one periodic, in a queue if one is given. */
export const jobFile = (queue?: string) =>
  stringify({ periodics: [{ name: 'nightly', interval: '24h', job_queue_name: queue, spec: POD_SPEC }] });

/** The main config and the job tree that Plank and Berth both read. */
export function createConfigFiles(namespace: string, capacities: Capacities, jobs: string) {
  const dir = scratchDir();
  const paths = {
    config: join(dir, 'config.yaml'),
    tree: join(dir, 'jobs'),
    jobs: join(dir, 'jobs/jobs.yaml'),
  };

  // A rename shows no reader half a file, and changes the time of the tree's root, which Plank polls.
  function replace(path: string, text: string) {
    writeFileSync(join(dir, 'next'), text);
    renameSync(join(dir, 'next'), path);
  }
  const writeJobs = (text: string) => replace(paths.jobs, text);
  const writeCapacities = (job_queue_capacities: Capacities) =>
    replace(
      paths.config,
      stringify({ prowjob_namespace: namespace, pod_namespace: namespace, plank: { job_queue_capacities } }),
    );

  mkdirSync(paths.tree);
  writeJobs(jobs);
  writeCapacities(capacities);
  // Berth calls no job stalled in the 20 minutes after its limit changed.
  const yesterday = new Date(Date.now() - DAY);
  for (const path of Object.values(paths)) utimesSync(path, yesterday, yesterday);

  return {
    flags: { 'config-path': paths.config, 'job-config-path': paths.tree },
    writeJobs,
    writeCapacities,
  };
}
