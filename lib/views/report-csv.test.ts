import { expect, it } from 'vitest';
import { DAY } from '@/lib/domain/time';
import { NOW, finishedJob, prowConfig } from '@/lib/testing/builders';
import { instanceOf } from '@/lib/testing/test-instance';
import { reportCsv } from './report-csv';

async function rowsOf(jobs, by) {
  const report = await instanceOf({ jobs, config: prowConfig() }).get(`/report?by=${by}`);
  return reportCsv(report).replace(/^.*\n/, '');
}

const keyOf = async (name) => (await rowsOf([finishedJob('a', { name })], 'job')).replace(/(,[^,]*){9}$/, '');

it.each([
  ...[
    '=1+1',
    '+1',
    '-1',
    '@SUM(A1)',
    '＝1',
    '1e5',
    '00123',
    '4.10',
    '1-2',
    '50%',
    '12:30',
    'TRUE',
    'MARCH1',
    "'a",
  ].map((name) => [name, `'${name}`]),
  ['\t=1', `"'\t=1"`],
  [' =1', `"' =1"`],
  ['a;=1', '"a;=1"'],
  ['a,"b"\nc', '"a,""b""\nc"'],
  ['a\x1b[2J', 'a\uFFFD[2J'],
  ...['e2e-4.10', '4.10-e2e', 'marketing-1', 'acme/api'].map((name) => [name, name]),
])('writes the name %j as %j', async (name, cell) => {
  expect(await keyOf(name)).toBe(cell);
});

it('tells hidden jobs from those with no repository, and leaves a day a date', async () => {
  const jobs = [finishedJob('a', { hidden: true }), finishedJob('b', { refs: [] })];
  expect(await rowsOf(jobs, 'repo')).toMatch(/^,1,.*,"no repository"\n,1,.*,"hidden jobs"\n$/);
  expect(await rowsOf(jobs, 'day')).toMatch(/^2026-12-01,2,/);
});

it('gives a row to a day with no record, and none to a quiet one', async () => {
  const jobs = [1, 4].map((days) =>
    finishedJob(`a${days}`, { type: 'presubmit', completedAt: NOW - days * DAY }),
  );
  const report = await instanceOf({ jobs }).get('/report?by=day');
  const gaps = [{ from: '2026-11-28T00:00:00Z', to: '2026-11-29T00:00:00Z' }];
  expect(reportCsv({ ...report, gaps })).toMatch(
    /\n2026-11-27,1,.*\n2026-11-28,,,,,,,,24,"no record"\n2026-11-30,1,/,
  );
});

it('has a byte order mark only where a name needs one', async () => {
  const start = async (name) =>
    reportCsv(await instanceOf({ jobs: [finishedJob('a', { name })] }).get('/report?by=job')).slice(0, 4);
  expect([await start('cafe'), await start('café')]).toEqual(['key,', '\uFEFFkey']);
});
