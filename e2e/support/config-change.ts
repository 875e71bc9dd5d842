import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import {
  BOSKOS,
  JOBS,
  OWNER,
  TESTS,
  capacities,
  presubmits,
  releaseRepo,
} from '@/lib/check/fixtures/release';
import { releaseRepoInputs } from '@/lib/check/release-repo';
import { runCheckCommand } from '@/lib/cli/check-command';
import { toTimestamp } from '@/lib/domain/time';
import { bursts } from '@/lib/testing/planning';
import { scratchDir } from './berth';
import { prowJob } from './deck-jobs';

// Runs `berth check --deployed` on a release repository with one queue, before and after a change.

export const queue = 'gpu';
export const member = (name, fields = {}) => ({ name, job_queue_name: queue, ...fields });
export const tree = (capacity, jobs = [member('e2e')], periodics = []) => ({
  [BOSKOS]: null,
  [TESTS]: null,
  [OWNER]: capacity === null ? null : capacities(`gpu: ${capacity}`),
  [JOBS]: { ...presubmits(...jobs), periodics },
});
export const raw = (jobs) =>
  jobs.map(({ id, name, type, queue, maxConcurrency, createdAt, startedAt, completedAt }) =>
    prowJob(id, {
      metadata: { creationTimestamp: toTimestamp(createdAt) },
      spec: { job: name, type, job_queue_name: queue ?? undefined, max_concurrency: maxConcurrency },
      status: {
        state: 'success',
        pendingTime: toTimestamp(startedAt),
        completionTime: toTimestamp(completedAt),
      },
    }),
  );
const saved = (jobs) => join(scratchDir({ 'jobs.json': JSON.stringify({ items: raw(jobs) }) }), 'jobs.json');

export async function run(after, options) {
  let stdout = '';
  const write = vi.spyOn(process.stdout, 'write');
  write.mockImplementation((text, done) => ((stdout += text), done?.(), true));
  onTestFinished(() => void vi.restoreAllMocks());
  const code = await runCheckCommand(releaseRepoInputs('.', releaseRepo(after)), {
    output: 'json',
    strict: true,
    ...options,
  });
  const report = options.output ? {} : JSON.parse(stdout);
  return { code, stdout, ...report, codes: report.findings?.map((finding) => finding.code).sort() };
}

export const compare = (before, after, jobs, options = {}) =>
  run(after, { deployed: releaseRepo(before), prowjobs: jobs && saved(jobs), ...options });

export const SIX_AT_ONCE = bursts('e2e', 6, { queue });
export const minutes = (replay) => replay.waitSeconds.p90 / 60;
