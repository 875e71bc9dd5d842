import { describe, expect, it } from 'vitest';
import { MORE_JOBS, TESTS, E2E_TEST, check, generated, tests } from '../fixtures/release';

const withCode = ({ findings }, code) => findings.filter((finding) => finding.code === code);

describe('invalid-schedule', () => {
  it.each([
    ['cron: 0 25 * * *', 3, 'hour must be from 0 to 23', true],
    ['cron: CRON_TZ=UTC 0 2 * * *', 3, 'no time zone', true],
    ['cron: TZ=Europe/Berlin 0 2 * * *', 3, 'takes only UTC', false],
    ['interval: 1d', 3, 'not a duration', true],
    ['minimum_interval: 90', 3, 'not a duration', true],
    ['cron: "@daily"\n  interval: 24h', 4, 'cron and interval exclude each other', true],
  ])('%j is an error at its line', async (fields, line, reason, rejected) => {
    const report = await check({ [MORE_JOBS]: `periodics:\n- name: nightly\n  ${fields}\n` });
    expect(report.findings).toMatchObject([
      {
        code: 'invalid-schedule',
        severity: 'error',
        file: MORE_JOBS,
        line,
        message: expect.stringContaining(reason),
      },
    ]);
    expect(report.rejection !== null).toBe(rejected);
  });

  it('is found on a test that has no job yet, and only once when it has', async () => {
    const files = { [TESTS]: tests([E2E_TEST, { as: 'nightly', cron: '0 2 * *' }]) };
    expect(await check(files)).toMatchObject({
      findings: [{ code: 'invalid-schedule', file: TESTS }],
      rejection: null,
    });
    const periodics = [{ ...generated('periodic-ci-acme-app-main-nightly'), cron: '0 2 * *' }];
    expect((await check({ ...files, [MORE_JOBS]: { periodics } })).findings).toMatchObject([
      { file: MORE_JOBS, fix: expect.stringContaining('make update') },
    ]);
  });
});

describe('schedules-collide, in a queue of 2', () => {
  const collisions = async (crons, fields = () => ({})) => {
    const periodics = crons.map((cron, at) => ({
      name: `job-${at}`,
      cron,
      job_queue_name: 'gpu',
      ...fields(at),
    }));
    return withCode(await check({ [MORE_JOBS]: { periodics } }), 'schedules-collide');
  };

  it('is found however the crons are written', async () =>
    expect(await collisions(['0 1/6 * * *', '0 7 * * MON', '30 0 7 1-7 * *', '5 7 * * *'])).toMatchObject([
      {
        severity: 'info',
        file: MORE_JOBS,
        line: 3,
        message: expect.stringMatching(/3 periodics .* 07:00 UTC.*: job-0, job-1 and job-2$/),
      },
    ]));

  it.each([
    [['0 2 * * *', '0 2 * * *', '1 2 * * *']],
    [['0 2 * * *', '0 2 1-31/2 * *', '0 2 2-31/2 * *']],
    [['@yearly', '@yearly', '@yearly']],
    [['0 0 31 2 *', '0 0 31 2 *', '@daily', '@daily']],
  ])('is not found in %j', async (crons) => expect(await collisions(crons)).toEqual([]));

  it.each([
    ['0 2 * * MON', 'proposes times'],
    ['0 2 1-31/2 * *', 'proposes times'],
    ['0 2 15 * *', 'by hand'],
    ['0 2 * 6 *', 'by hand'],
  ])('of %j has the fix %j', async (cron, fix) =>
    expect((await collisions([cron, cron, cron]))[0].fix).toContain(fix),
  );

  it('counts a hidden job without naming it', async () => {
    const [{ message }] = await collisions(['@daily', '@daily', '@daily'], (at) => ({ hidden: at === 0 }));
    expect(message).toMatch(/job-1, job-2 and 1 more$/);
  });
});
