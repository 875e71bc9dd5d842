import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { parse } from 'yaml';
import { admit } from '@/lib/admission/admit';
import { DEFAULT_SUPPLEMENTAL_SUFFIX, loadConfig } from '@/lib/config/load';
import { groupBy } from '@/lib/domain/collections';
import { type Job, isActive } from '@/lib/domain/job';
import { limitsOf } from '@/lib/domain/prow-config';
import { rewind } from '@/lib/domain/rewind';
import { DAY, HOUR, MINUTE, SECOND, toTimestamp } from '@/lib/domain/time';
import { isVisible } from '@/lib/domain/visibility';
import { NOW } from '@/lib/testing/builders';
import { collectJobs } from '@/lib/testing/collect-jobs';
import { recount } from '@/lib/testing/recount';
import { demoSource } from './index';

const DEMO = join(import.meta.dirname, '../../../demo');
const CONFIG_DIR = join(DEMO, 'core-services/prow/02_config');
const config = loadConfig({
  configPath: join(CONFIG_DIR, '_config.yaml'),
  supplementalDirs: [CONFIG_DIR],
  supplementalSuffix: DEFAULT_SUPPLEMENTAL_SUFFIX,
});
const limits = limitsOf(config);

function startedAt(time: number) {
  const source = demoSource(config, () => time);
  const jobs = collectJobs(source)()!;
  source.stop();
  return jobs;
}

/** One process, read at whatever times the test moves it to. */
function runningDemo() {
  vi.useFakeTimers();
  let now = NOW;
  const jobs = collectJobs(demoSource(config, () => now));
  return (time: number) => ((now = time), vi.advanceTimersByTime(SECOND), jobs()!);
}

/** What the demo promises to show at every moment, and fails to. */
function missingSituations(jobs: readonly Job[], now: number) {
  const { admission, verdicts } = admit(jobs, limits, now);
  const queues = new Map(admission.queues().map((queue) => [queue.name, queue]));
  const { running } = admission.lines.all;
  const waits = (queue: string | null, reason: string) =>
    verdicts.filter((verdict) => verdict.job.queue === queue && verdict.reason === reason);
  const ran = jobs.filter((job) => job.startedAt !== null && job.completedAt !== null);
  const isHidden = (job: Job) => !isVisible(job, { kind: 'public' }, new Set(config.hiddenRepos));
  const gpu = queues.get('gpu')!;
  const situations = {
    'a full queue with a line': gpu.state === 'full' && waits('gpu', 'queue-full').length >= 3,
    'waits of two hours at most': gpu.waiting.every((job) => now - job.createdAt < 2 * HOUR),
    'a paused queue with a line': waits('lab-metal', 'queue-paused').length >= 3,
    'runs from before the pause': ran.filter((job) => job.queue === 'lab-metal').length >= 15,
    'an unlimited queue': queues.get('canary')?.state === 'unlimited',
    'an open queue': queues.get('aws-quota')?.state === 'open',
    'a rehearsal in an undefined queue': waits('arm-pool', 'queue-undefined')[0]?.job.rehearsal,
    'a hidden job': [...gpu.running, ...gpu.waiting].some(isHidden),
    'an idle slot behind a blocked job':
      waits('perf-rig', 'behind-older').length > 0 && waits('perf-rig', 'job-limit').length > 0,
    'a job limit outside any queue': waits(null, 'job-limit').length > 0,
    'nothing stalled': verdicts.every(({ reason }) => reason !== 'stalled'),
    'room under the global limit': running.length < config.maxConcurrency / 2,
    'a day of history and no more': jobs.length > 3000 && jobs.length < 4500,
  };
  return Object.entries(situations).flatMap(([situation, seen]) =>
    seen ? [] : [`${toTimestamp(now)}: ${situation}`],
  );
}

describe('the demo', () => {
  const jobs = startedAt(NOW);
  afterEach(() => vi.useRealTimers());

  it('shows every situation whenever it starts', () => {
    const starts = Array.from({ length: 8 }, (_, step) => NOW + step * (97 * DAY + 187 * MINUTE + 1234));
    expect(starts.flatMap((time) => missingSituations(startedAt(time), time))).toEqual([]);
  });

  it('keeps showing every situation for days', { timeout: 120_000 }, () => {
    const jobsAt = runningDemo();
    const times = Array.from({ length: 600 }, (_, step) => NOW + step * 433 * SECOND);
    expect(times.flatMap((time) => missingSituations(jobsAt(time), time))).toEqual([]);
  });

  it('changes at least every 20 seconds', () => {
    const jobsAt = runningDemo();
    const active = (step: number) => JSON.stringify(jobsAt(NOW + step * 20 * SECOND).filter(isActive));
    const views = Array.from({ length: 180 }, (_, step) => active(step));
    expect(new Set(views).size).toBe(views.length);
  });

  it('agrees with a process that started hours earlier', () => {
    const jobsAt = runningDemo();
    for (const hours of [-9, -2, -1]) jobsAt(NOW + hours * HOUR);
    expect(jobsAt(NOW)).toEqual(jobs);
  });

  it('rewrites nothing but the paused queue when it moves the pause on', () => {
    const isSettled = (job: Job) =>
      job.createdAt > NOW - DAY && job.queue !== 'lab-metal' && (job.completedAt ?? NOW) < NOW - MINUTE;
    const before = startedAt(NOW - SECOND);
    expect(jobs.filter(isSettled)).toEqual(before.filter(isSettled));
    const ids = new Set(jobs.map((job) => job.id));
    expect(before.filter((job) => isActive(job) && !ids.has(job.id))).toEqual([]);
  });

  it('follows a clock that is set back', () => {
    const jobsAt = runningDemo();
    jobsAt(NOW + HOUR);
    expect(jobsAt(NOW)).toEqual(jobs);
  });

  it('starts a job only when a recount lets it through, and no later than the next recheck', () => {
    const gated = jobs.filter((job) => job.queue === 'gpu' || job.queue === 'perf-rig');
    const failing = (job: Job, time: number) => {
      const others = rewind(gated, time).filter((other) => other.id !== job.id);
      return recount(job, others, limits).failing;
    };
    const started = gated.filter((job) => job.startedAt !== null && job.createdAt > NOW - 18 * HOUR);
    expect(started.length).toBeGreaterThan(150);
    expect(started.filter((job) => failing(job, job.startedAt!).length > 0)).toEqual([]);
    expect(started.filter((job) => failing(job, job.startedAt! - 10 * SECOND).length === 0)).toEqual([]);
  });

  it.each<[string, (job: Job) => boolean]>([
    ['a batch', (job) => job.type === 'batch' && job.refs[0]!.pulls.length > 1],
    ['a postsubmit', (job) => job.type === 'postsubmit'],
    ['a periodic with a repository', (job) => job.type === 'periodic' && job.refs.length > 0],
    ['a name past 100 characters', (job) => job.name.length > 100],
    ['a job aborted while it waited', (job) => job.state === 'aborted' && job.startedAt === null],
    [
      'an early failure',
      (job) =>
        job.queue === 'gpu' && job.state === 'failure' && job.completedAt! - job.startedAt! < 10 * MINUTE,
    ],
  ])('holds %s', (_, matches) => {
    expect(jobs.some(matches)).toBe(true);
  });

  it('has enough runs of each visible gpu job for a forecast', () => {
    const ran = jobs.filter((job) => job.queue === 'gpu' && job.startedAt && job.refs[0]!.repo !== 'embargo');
    const counts = [...groupBy(ran, (job) => job.name).values()].map((runs) => runs.length);
    expect(counts).toHaveLength(3);
    expect(Math.min(...counts)).toBeGreaterThanOrEqual(30);
  });

  it('gives each job its own id and build id, and each pull request a title', () => {
    const buildIds = jobs.flatMap((job) => (job.buildId ? [`${job.name}/${job.buildId}`] : []));
    expect(new Set(buildIds).size).toBe(buildIds.length);
    expect(new Set(jobs.map((job) => job.uid)).size).toBe(jobs.length);
    expect(jobs.flatMap((job) => job.refs[0]!.pulls).filter((pull) => !pull.title)).toEqual([]);
  });

  it('runs exactly the jobs that demo/ defines, with their queues, limits and clusters', () => {
    const tree = join(DEMO, 'ci-operator/jobs');
    const defined = readdirSync(tree, { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith('.yaml'))
      .map((file) => parse(readFileSync(join(tree, file), 'utf8')))
      .flatMap((file) => file.periodics ?? Object.values(file.presubmits ?? file.postsubmits).flat())
      .map((job) => [job.name, job.job_queue_name, job.max_concurrency ?? 0, job.cluster].join(' '));
    const run = jobs
      .filter((job) => !job.rehearsal)
      .map((job) => [job.name, job.queue, job.maxConcurrency, job.cluster].join(' '));
    expect(new Set(run)).toEqual(new Set(defined));
  });

  it('emits single changes as they happen, until it is stopped', () => {
    vi.useFakeTimers({ now: NOW });
    const source = demoSource(config, () => Date.now());
    const types: string[] = [];
    collectJobs(source, ({ type }) => types.push(type));
    vi.advanceTimersByTime(9 * SECOND);
    expect(types).toEqual(['relisted']);

    vi.advanceTimersByTime(5 * MINUTE);
    expect(new Set(types.slice(1))).toEqual(new Set(['added', 'updated', 'removed']));

    source.stop();
    expect(vi.getTimerCount()).toBe(0);
  });

  it('keeps the objects of unchanged jobs when it lists everything again', () => {
    const jobsAt = runningDemo();
    const before = new Map(jobsAt(NOW + 6 * HOUR - SECOND).map((job) => [job.id, job]));
    const unchanged = jobsAt(NOW + 6 * HOUR).filter((job) => isDeepStrictEqual(job, before.get(job.id)));
    expect(unchanged.length).toBeGreaterThan(3000);
    expect(unchanged.filter((job) => job !== before.get(job.id))).toEqual([]);
  });

  it('gives the jobs of one push one commit, and the next push another', () => {
    const presubmits = jobs.filter((job) => job.type === 'presubmit');
    const byCommit = groupBy(presubmits, (job) => job.refs[0]!.pulls[0]!.sha);
    const pushes = groupBy(presubmits, ({ refs, createdAt }) => `${refs[0]!.pulls[0]!.link} ${createdAt}`);
    expect([...byCommit.values()]).toEqual([...pushes.values()]);
    expect(presubmits.filter((job) => !job.report || !job.context || !job.timeoutMs)).toEqual([]);
  });
});
