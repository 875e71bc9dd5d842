import { setTimeout as sleep } from 'node:timers/promises';
import { expect, vi } from 'vitest';
import type { Status } from '@/lib/api/answers';
import type { JobRow } from '@/lib/api/rows';
import type { Reason } from '@/lib/domain/reasons';
import { WAIT } from './prow-jobs';
import type { TestProw } from './test-prow';

/** Plank looks at a blocked job again every 10 s. */
const PLANK_RECHECK = 11_000;
export const STALL_AFTER = 120_000;
/** How late Berth may be, by its own clock, in calling a job stalled. */
const STALL_TOLERANCE = 30_000;

const idsOf = (jobs: JobRow[]) => jobs.map(({ id }) => id).sort();
const withReason = ({ waiting }: Status, ...reasons: Reason[]) =>
  waiting.filter(({ reason }) => reasons.includes(reason!));
const freeToStart = (status: Status) => idsOf(withReason(status, 'ready', 'stalled'));

/** Berth's first answer that has the cluster's active jobs, each in the state that it has there. */
export function currentStatus(prow: TestProw): Promise<Status> {
  return vi.waitFor(async () => {
    const status = await prow.status();
    // A Berth that a busy machine has kept waiting is stale for a moment, and then calls no job stalled.
    expect(status.source).toMatchObject({ stale: false, error: null });
    // Ids alone would not do, as Berth also lists a job that it still sees as `scheduling` among the waiting.
    const states = [...status.running, ...status.waiting].map(({ id, state }) => [id, state]);
    expect(Object.fromEntries(states)).toEqual(await prow.jobs.activeStates());
    return status;
  }, WAIT);
}

/** Checks the reason of every waiting job, and that Berth raises the alarms that those call for. */
export async function expectReasons(prow: TestProw, reasons: Record<string, Reason>) {
  const status = await currentStatus(prow);
  expect(Object.fromEntries(status.waiting.map(({ id, reason }) => [id, reason]))).toEqual(reasons);
  await expectAlarms(prow, status);
}

/** An alarm is due for stalled jobs, for jobs in a paused or undefined queue, and for a rejected config. */
async function expectAlarms(prow: TestProw, status: Status) {
  const stalled = withReason(status, 'stalled').length;
  const due = new Set(
    withReason(status, 'queue-paused', 'queue-undefined').map((job) => `${job.reason} ${job.queue}`),
  );
  if (stalled > 0) due.add('stalled');
  // The alarm for a dead Plank follows its Lease, by which `expectToStall` checks it.
  const errors = (await prow.overview()).attention.filter(
    ({ severity, kind }) => severity === 'error' && kind !== 'plank-down',
  );
  const raised = errors.map(({ kind, queue }) => (kind === 'stalled' ? kind : `${kind} ${queue}`));
  expect(raised.sort()).toEqual([...due].sort());
  expect(status.config.jobsError !== null).toBe(prow.isConfigRejected());

  const samples = (await prow.metrics()).split('\n');
  expect(samples.filter((sample) => /^berth_stalled_jobs.* [1-9]/.test(sample))).toEqual(
    stalled > 0 ? [`berth_stalled_jobs{cluster="default"} ${stalled}`] : [],
  );
  for (const reason of ['stalled', 'queue-paused', 'queue-undefined'] as const)
    expect(samples).toContain(`berth_waiting_jobs{reason="${reason}"} ${withReason(status, reason).length}`);
  expect(samples).toContain(`berth_config_load_failed ${Number(prow.isConfigRejected())}`);
  expect(samples).toContain('berth_source_stale 0');
}

/**
 * Lets Plank create pods, and checks that it starts the jobs that Berth calls free to start, as many of a
 * tie as fit, and no others. Gives the jobs that started.
 */
export async function expectPlankToAgree(prow: TestProw): Promise<string[]> {
  const { requested, decisions } = prow.webhook;
  const before = await currentStatus(prow);
  const free = freeToStart(before);
  const touch = (jobs: JobRow[]) => Promise.all(jobs.map(({ id }) => prow.jobs.touch(id)));

  // While no pod can be created, Plank asks for every job that passes its gates, even the whole of a tie.
  await touch(before.waiting);
  await vi.waitFor(() => expect([...requested].sort(), 'pods that Plank asks for').toEqual(free), WAIT);

  for (const id of free) decisions.set(id, 'allow');
  await touch(before.waiting);
  await vi.waitFor(
    async () => expect(freeToStart(await currentStatus(prow)), 'jobs left free').toEqual([]),
    WAIT,
  );
  const after = await currentStatus(prow);

  // Berth now says that nothing more can start, so Plank must do nothing when it looks again.
  await sleep(PLANK_RECHECK);
  expect([...requested].sort(), 'pods that Plank asks for').toEqual(free);
  expect(await prow.jobs.ids()).toEqual({ running: idsOf(after.running), waiting: idsOf(after.waiting) });
  await expectAlarms(prow, after);
  requested.clear();
  decisions.clear();

  const started = idsOf(after.running).filter((id) => free.includes(id));
  for (const { name, capacity, running } of after.queues) {
    const grew = after.running.some((job) => job.queue === name && started.includes(job.id));
    if (grew && capacity! >= 0) expect(running, `jobs running in ${name}`).toBeLessThanOrEqual(capacity!);
  }
  return started;
}

/** Checks Berth's reasons, and then Plank against them. Gives the jobs that started. */
export async function expectStep(prow: TestProw, reasons: Record<string, Reason>) {
  await expectReasons(prow, reasons);
  return expectPlankToAgree(prow);
}

/** Waits until the jobs are stalled: none before it is 2 minutes old, and all soon after that from now. */
export async function expectToStall(prow: TestProw, ids: string[]) {
  const latest = Date.now() + STALL_AFTER + STALL_TOLERANCE;
  for (;;) {
    const status = await prow.status();
    const now = Date.parse(status.now);
    const stalled = withReason(status, 'stalled');
    expect(ids).toEqual(expect.arrayContaining(idsOf(stalled)));
    for (const { id, createdAt } of stalled)
      expect(now - Date.parse(createdAt), `age of the stalled ${id}`).toBeGreaterThanOrEqual(STALL_AFTER);
    if (stalled.length === ids.length) break;
    if (now > latest) expect(idsOf(stalled), 'stalled jobs').toEqual(ids.toSorted());
    await sleep(2000);
  }
  await vi.waitFor(async () => {
    const { plank, attention, waiting } = await prow.status();
    expect(plank.alive).toBe(prow.isPlankRunning());
    expect(attention.some(({ kind }) => kind === 'plank-down')).toBe(!plank.alive);
    for (const { message } of waiting.filter(({ id }) => ids.includes(id)))
      expect(message).toContain(plank.alive ? 'Plank is alive' : 'Plank is down, and last renewed');
  }, WAIT);
}
