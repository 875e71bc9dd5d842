import type { Job } from '@/lib/domain/job';
import type { Limits } from '@/lib/domain/limits';
import { DEFAULT_POD_SETTINGS } from '@/lib/domain/pod';
import { type ProwConfig, limitsOf } from '@/lib/domain/prow-config';
import { DAY, MINUTE } from '@/lib/domain/time';

export const NOW = Date.parse('2026-12-01T12:00:00Z');

export const minutesAgo = (minutes: number): number => NOW - minutes * MINUTE;

/** A job that has waited for a minute, outside any queue, and is named after its id. */
export function waitingJob(id: string, fields: Partial<Job> = {}): Job {
  return {
    id,
    uid: `uid-${id}`,
    namespace: 'ci',
    name: `job-${id}`,
    type: 'periodic',
    agent: 'kubernetes',
    cluster: 'default',
    queue: null,
    maxConcurrency: 0,
    state: 'triggered',
    createdAt: minutesAgo(1),
    startedAt: null,
    completedAt: null,
    description: null,
    url: null,
    buildId: null,
    refs: [],
    hidden: false,
    tenant: null,
    rehearsal: false,
    report: true,
    context: null,
    createdByTide: false,
    timeoutMs: null,
    podRunningTimeoutMs: null,
    ...fields,
  };
}

export function runningJob(id: string, fields: Partial<Job> = {}): Job {
  const startedAt = fields.startedAt ?? minutesAgo(10);
  return waitingJob(id, { state: 'pending', createdAt: startedAt, startedAt, ...fields });
}

export function finishedJob(id: string, fields: Partial<Job> = {}): Job {
  const completedAt = fields.completedAt ?? minutesAgo(60);
  return runningJob(id, { state: 'success', startedAt: completedAt - 30 * MINUTE, completedAt, ...fields });
}

export function prowConfig(
  capacities: Record<string, number> = {},
  fields: Partial<ProwConfig> = {},
): ProwConfig {
  return {
    namespace: 'ci',
    maxConcurrency: 0,
    queues: new Map(
      Object.entries(capacities).map(([name, capacity], index) => [
        name,
        { name, capacity, definedAt: { file: 'config.yaml', line: index + 3 }, comment: null },
      ]),
    ),
    hiddenRepos: [],
    tenantRules: [],
    deckUrl: null,
    branding: { headerColor: null, backgroundColor: null },
    maxJobAgeMs: 7 * DAY,
    podRunningTimeoutMs: 2 * DAY,
    pods: DEFAULT_POD_SETTINGS,
    ...fields,
  };
}

export function limits(capacities: Record<string, number> = {}, maxConcurrency = 0): Limits {
  return limitsOf(prowConfig(capacities, { maxConcurrency }));
}

/** Runs of one job that each took about `minutes`, the last of them ending an hour ago. */
export function pastRuns(name: string, minutes: number, fields: Partial<Job> = {}): Job[] {
  return Array.from({ length: 20 }, (_, run) => {
    const completedAt = minutesAgo(60 + run * 2 * minutes);
    const startedAt = completedAt - minutes * MINUTE * (0.9 + run / 100);
    return finishedJob(`${name}-past-${run}`, { name, startedAt, completedAt, ...fields });
  });
}

export function pullRefs(repository: string, ...numbers: number[]): Job['refs'] {
  const [org = '', repo = ''] = repository.split('/');
  const link = `https://code.example.org/${repository}`;
  const pulls = numbers.map((number) => ({
    number,
    author: `dev-${number}`,
    title: null,
    link: `${link}/pull/${number}`,
    sha: null,
  }));
  return [{ org, repo, link, baseRef: null, pulls }];
}
