import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import type { LineDetail } from '@/lib/api/answers';
import { isWaiting } from '@/lib/domain/job';
import { SECOND } from '@/lib/domain/time';
import { withPage } from './browser';
import { churn, churnAt } from './churn';
import { BUSY_EVENTS_PER_SECOND, DECK_REFRESH_MS, type FullBerth, withFullBerth } from './full-berth';
import { LARGE } from './instance';
import { type Measure, atMost, median, quantile } from './measure';

const PROBES = 100;

/** Adds jobs to one queue amid the churn, and times each until that queue's count on the page includes it. */
async function latency(page: Page, { berth: { url }, instance, standIn }: FullBerth): Promise<Measure> {
  // The queue starts idle, and only this order keeps it on a full first page of lines.
  await page.goto(`${url}/?show=all&order=name`);
  await page.evaluate(`{
    const cell = document.querySelector('a[href="/queues/probe"]').closest('tbody > tr').cells[4];
    window.shownAt = [];
    new MutationObserver(() => {
      while (shownAt.length < Number(cell.textContent)) shownAt.push(Date.now());
    }).observe(cell, { subtree: true, childList: true, characterData: true });
  }`);
  const stop = churnAt(BUSY_EVENTS_PER_SECOND, instance, standIn);
  await sleep(3 * SECOND);
  const sentAt: number[] = [];
  while (sentAt.length < PROBES) {
    sentAt.push(Date.now());
    standIn.emit('ADDED', instance.arrive('probe', Date.now()));
    await sleep(370);
  }
  while ((await page.evaluate<number>('shownAt.length')) < PROBES) await sleep(100);
  stop();
  const delays = (await page.evaluate<number[]>('shownAt')).map((time, probe) => time - (sentAt[probe] ?? 0));
  const p95 = quantile(delays, 0.95);
  const name = "one viewer: an event to the new text, p95, beside Deck's refresh";
  return atMost(name, p95 / DECK_REFRESH_MS, 1 / 100, `p95 ${p95} ms, median ${median(delays)} ms`);
}

/** Times what a person does in a queue of 10,000, from the action to the new rows. */
async function longQueue(page: Page, { berth: { url }, instance }: FullBerth): Promise<Measure> {
  const timed = async (act: () => Promise<unknown>, text: string): Promise<number> => {
    const began = performance.now();
    await act();
    await page.waitForFunction(
      (wanted) => document.querySelector('main')?.textContent.includes(wanted),
      text,
    );
    return Math.round(performance.now() - began);
  };
  await page.goto(`${url}/queues/queue-0`);
  await page.getByTestId('liveness').getByText('live').waitFor();
  const next = await page.getByRole('button', { name: 'Next page' }).first().elementHandle();
  const pages: number[] = [];
  for (let turn = 1; turn <= 9; turn++) pages.push(await timed(async () => next?.click(), `${turn}01–`));
  const filter = await timed(() => page.getByLabel('Filter jobs').fill('*suite-3'), 'matching of');
  const job = instance.jobs.find((one) => isWaiting(one) && !one.hidden);
  const link = await timed(() => page.goto(`${url}/queues/queue-0?focus=${job?.id}`), job?.name ?? '');
  return {
    name: 'a queue with 10,000 waiting',
    value: `next page ${median(pages)} ms, filter ${filter} ms (250 of them awaiting more keys), link in ${link} ms`,
  };
}

/** Frees a slot of that queue every two seconds, and counts the rows of its first page that lose their forecast. */
async function lostForecasts({ berth, instance, standIn }: FullBerth): Promise<Measure> {
  const rows = async (): Promise<LineDetail['items']> =>
    ((await berth.json('/api/v1/queues/queue-0')) as LineDetail).items;
  const isPending = ({ noForecast }: LineDetail['items'][number]): boolean => noForecast?.code === 'pending';
  while ((await rows()).some(isPending)) await sleep(SECOND);
  const events = churn(
    { ...instance, jobs: instance.jobs.filter(({ queue }) => queue === 'queue-0') },
    standIn,
  );
  let most = 0;
  for (let step = 0; step < 60; step++) {
    events.next();
    await sleep(SECOND / 2);
    most = Math.max(most, (await rows()).filter(isPending).length);
  }
  return { name: 'rows of its first 100 that lose their forecast as slots free', value: `${most} at most` };
}

export async function run(): Promise<Measure[]> {
  const oneViewer = await withFullBerth(LARGE, (full) => withPage((page) => latency(page, full)));
  const inOneLine = async (full: FullBerth): Promise<Measure[]> => [
    await withPage((page) => longQueue(page, full)),
    await lostForecasts(full),
  ];
  return [oneViewer, ...(await withFullBerth(LARGE, inOneLine, { oneLine: true }))];
}
