import { renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { eventually, scratchDir } from '@/e2e/support/berth';
import { loadConfig } from '@/lib/config/load';
import { isVisible } from '@/lib/domain/visibility';
import { releaseRepoInputs } from './release-repo';
import { MAIN, MORE_JOBS, OWNER, capacities, presubmits, releaseRepo } from './fixtures/release';
import { covers } from './report';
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

it.each(['a: b: c', '# blank', 'plank: {max_concurrency: many}'])(
  'while the main config is %j, the last good hiding rules hold',
  async (broken) => {
    const vault = 'core-services/prow/02_config/vault/_prowconfig.yaml';
    const dir = releaseRepo({
      [MAIN]: 'deck: {hidden_repos: [vault]}',
      [OWNER]: capacities('gpu: 0'),
      [vault]: capacities('lab:'),
    });
    const { until } = await watching(releaseRepoInputs('.', dir));
    writeFileSync(join(dir, MAIN), broken);
    const { report } = await until((state) => state.report.findings[0].file === MAIN);
    const isPublic = (subject) => isVisible(subject, { kind: 'public' }, new Set());
    expect(report.findings.filter(({ about }) => about.every(isPublic)).map(({ file }) => file)).toEqual([
      MAIN,
      OWNER,
    ]);
    expect(report.queues[0].members.map(isPublic)).toEqual([true]);
  },
);

it('a report covers the config that it was made from, and no other', async () => {
  const inputs = releaseRepoInputs('.', releaseRepo());
  const { until } = await watching(inputs);
  let { report } = await until(() => true);
  for (const [file, text] of [
    [OWNER, capacities('gpu: 3')],
    [OWNER, capacities('gpu: 3', 'lab: 1')],
    [MAIN, 'plank: {max_concurrency: 5}'],
  ]) {
    const before = loadConfig(inputs);
    writeFileSync(join(inputs.baseDir, file), text);
    const after = loadConfig(inputs);
    expect([covers(report, before), covers(report, after)]).toEqual([true, false]);
    ({ report } = await until((state) => covers(state.report, after)));
    expect(covers(report, before)).toBe(false);
  }
});
