import { renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { eventually, scratchDir } from '@/e2e/support/berth';
import { releaseRepoInputs } from './release-repo';
import { MORE_JOBS, presubmits, releaseRepo } from './fixtures/release';
import { watchCheck } from './watch';

async function watching(inputs) {
  const feed = watchCheck(inputs);
  const onChange = vi.fn();
  expect(feed.read()).toEqual({ report: null, error: null });
  feed.start(onChange);
  onTestFinished(() => feed.stop());
  const until = async (test) => (await eventually(() => test(feed.read()), 20_000), feed.read());
  await until(({ report, error }) => report ?? error);
  return { until, onChange };
}

it('a job file that breaks is reported until it is removed', async () => {
  const dir = releaseRepo();
  const { until, onChange } = await watching(releaseRepoInputs(dir));
  writeFileSync(join(dir, MORE_JOBS), 'a: b: c');
  const { report } = await until((state) => state.report.rejection);
  expect(report.queues[0].members).toHaveLength(1);
  rmSync(join(dir, MORE_JOBS));
  await until((state) => !state.report.rejection);
  expect(onChange).toHaveBeenCalledTimes(3);
});

it("git-sync's swapped link is followed, and a missing one keeps the last report", async () => {
  const baseDir = scratchDir();
  const link = join(baseDir, 'release');
  symlinkSync(releaseRepo(), link);
  const { until } = await watching(releaseRepoInputs('release', baseDir));
  rmSync(link);
  expect(await until(({ error }) => error)).toMatchObject({
    error: expect.stringMatching(/^release\/.*no such file/),
    report: { hasJobs: true },
  });
  symlinkSync(releaseRepo({ [MORE_JOBS]: presubmits({ name: 'b', job_queue_name: 'gpu' }) }), `${link}.new`);
  renameSync(`${link}.new`, link);
  expect((await until(({ error }) => !error)).report.queues[0].members).toHaveLength(2);
});
