import { describe, expect, it } from 'vitest';
import { SIX_AT_ONCE, compare, member, minutes, queue, tree } from '@/e2e/support/config-change';
import { bursts, historyFile, ranAt } from '@/lib/testing/planning';

describe('schedules', () => {
  const nightly = (second, fields = { job_queue_name: queue }) =>
    tree(
      1,
      [],
      [
        { name: 'a', cron: '0 2 * * *', ...fields },
        { name: 'b', cron: second, ...fields },
      ],
    );
  const runs = (fields) =>
    [0, 1, 2].flatMap((day) => ['a', 'b'].map((name) => ranAt(name, 600 + 1440 * day, 90, fields)));

  it('are compared by their meaning', async () =>
    expect((await compare(nightly('0 2 * * *'), nightly('0 0 02 ? * *'), runs({ queue }))).changes).toEqual(
      [],
    ));

  it('show what staggering gains', async () => {
    const [change] = (await compare(nightly('0 2 * * *'), nightly('0 4 * * *'), runs({ queue }))).changes;
    expect([change.rescheduled, minutes(change.before), minutes(change.after)]).toEqual([1, 90, 0]);
  });

  it('are played at their new times when the job joins in the same change', async () => {
    const [change] = (await compare(nightly('0 2 * * *', {}), nightly('0 4 * * *'), runs({}))).changes;
    expect([change.joined, change.rescheduled, minutes(change.after)]).toEqual([2, 1, 0]);
  });

  it('do not pile up, since Horologium skips a periodic that still waits', async () => {
    const { changes, codes } = await compare(nightly('0 2 * * *'), nightly('*/5 * * * *'), runs({ queue }));
    expect(changes[0].after.waitSeconds.max).toBeLessThanOrEqual(90 * 60);
    expect(codes).toContain('overloaded');
  });
});

describe('schedules that the record is too short for', () => {
  const HOURS = 3600;
  const names = ['a', 'b', 'c'];
  const withCrons = (cronOf, capacity = 1) =>
    tree(
      capacity,
      [member('e2e')],
      names.map((name, at) => member(name, { cron: cronOf(at) })),
    );
  // These are from Monday 14:00 to Tuesday 01:00.
  const lastRuns = names.map((name, at) => ranAt(name, 1320 - 240 * at, 180, { queue }));
  const apart = (days) => withCrons((at) => `0 ${4 * at} ${days}`);

  it.each(['* * *', '* * 4', '15 * *'])(
    'are played for two periods on both sides, on the days %j',
    async (days) => {
      const { changes, codes } = await compare(
        apart(days),
        withCrons(() => `30 5 ${days}`),
        lastRuns,
      );
      expect(changes).toMatchObject([
        { before: { jobs: 6, waitSeconds: { max: 0 } }, after: { jobs: 6, waitSeconds: { p90: 6 * HOURS } } },
      ]);
      expect(codes).toContain('waits-grow');
    },
  );

  it("meet the queue's other runs, repeated day by day", async () => {
    const after = withCrons((at) => `${at} 0 * * 6`);
    const [change] = (await compare(tree(1), after, bursts('e2e', 1, { queue }))).changes;
    expect([change.before.jobs, change.after.jobs]).toEqual([14 * 12, 14 * 12 + 6]);
    expect(change.caveats.join(' ')).toMatch(/record of 22h30m does not hold.*3 periodics are played/);
  });

  it('keep the rhythm of intervals, which would otherwise start together', async () => {
    const every = (interval) =>
      tree(
        1,
        [],
        names.map((name) => member(name, { interval })),
      );
    expect((await compare(every('168h'), every('48h'), lastRuns)).changes).toMatchObject([
      { before: { jobs: 6, waitSeconds: { max: 0 } }, after: { jobs: 21, waitSeconds: { max: 0 } } },
    ]);
  });

  it('are played even if they fire in a gap of the record', async () => {
    const history = await historyFile(lastRuns);
    const { changes } = await compare(
      apart('* * 4'),
      withCrons(() => '30 5 * * 4'),
      undefined,
      { history },
    );
    expect(changes[0].after.waitSeconds.max).toBe(6 * HOURS);
  });

  it('give no figures if they repeat less often than monthly, unless the rest already does harm', async () => {
    const quarterly = (capacity) => withCrons(() => '0 0 1 */3 *', capacity);
    const [change] = (await compare(tree(9), quarterly(9), SIX_AT_ONCE)).changes;
    expect(change).toMatchObject({
      before: null,
      after: null,
      summary: expect.stringContaining('could not estimate'),
      caveats: [expect.stringMatching(/could not play 3 new or changed schedules.*31 days/)],
    });
    const cut = await compare(tree(9), quarterly(2), SIX_AT_ONCE);
    expect(cut.codes).toContain('waits-grow');
    expect(cut.changes[0].caveats.join(' ')).toMatch(/could not play 3/);
    expect(cut.stdout).not.toContain('played by schedule');
  });

  it('give no figures if a period holds more runs than a replay takes', async () => {
    const busy = bursts('e2e', 20, { queue });
    const [change] = (
      await compare(
        tree(99),
        withCrons(() => '0 0 25 * *', 99),
        busy,
      )
    ).changes;
    expect(change.summary).toContain('could not estimate');
  });

  it('are said to be left out if they do not change', async () => {
    const weekly = (capacity) => withCrons(() => '0 0 * * 6', capacity);
    expect((await compare(weekly(9), weekly(8), SIX_AT_ONCE)).changes[0].caveats).toContainEqual(
      expect.stringContaining('3 periodics of the queue have no run'),
    );
  });
});
