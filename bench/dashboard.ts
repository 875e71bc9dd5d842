import { setTimeout as sleep } from 'node:timers/promises';
import { createGzip } from 'node:zlib';
import type { Page } from '@playwright/test';
import { SECOND } from '@/lib/domain/time';
import { withPage } from './browser';
import { churnAt } from './churn';
import { type Instance, LARGE, instanceOf } from './instance';
import { type Measure, atMost, median, quantile } from './measure';
import { prowJobOf } from './prow-job';
import { type StandIn, withBerth } from './stand-in';

const DECK_REFRESH_MS = 30 * SECOND;
const EVENTS_PER_SECOND = 50;
const PROBES = 100;

async function deckFeedBytes({ jobs }: Instance): Promise<number> {
  const gzip = createGzip();
  for (const job of jobs) gzip.write(`${JSON.stringify(prowJobOf(job, { omit: true }))},`);
  let bytes = 0;
  for await (const chunk of gzip.end()) bytes += (chunk as Buffer).length;
  return bytes;
}

/** Every byte on the wire, with an empty cache, until the page is live and has refreshed once. */
async function download(page: Page, url: string, instance: Instance): Promise<Measure> {
  const sizes: Promise<number>[] = [];
  page.on('requestfinished', (request) => {
    sizes.push(request.sizes().then((size) => size.responseBodySize + size.responseHeadersSize));
  });
  await Promise.all([
    ...[/api\/v1\/overview/, /api\/v1\/lines/].map(async (path) =>
      (await page.waitForResponse(path)).finished(),
    ),
    page.goto(url),
  ]);
  await sleep(100);
  const own = (await Promise.all(sizes)).reduce((sum, size) => sum + size, 0);
  page.removeAllListeners('requestfinished');
  const deck = await deckFeedBytes(instance);
  const detail = `${Math.round(own / 1000)} KB beside ${Math.round(deck / 1000)} KB`;
  return atMost("the overview's download, beside Deck's feed", own / deck, 1 / 25, detail);
}

/** Adds jobs to one queue amid the churn, and times each until that queue's count on the page includes it. */
async function latency(page: Page, url: string, instance: Instance, standIn: StandIn): Promise<Measure> {
  // The queue starts idle, and only this order keeps it on a full first page of lines.
  await page.goto(`${url}/?show=all&order=name`);
  await page.evaluate(`{
    const cell = document.querySelector('a[href="/queues/probe"]').closest('tbody > tr').cells[4];
    window.shownAt = [];
    new MutationObserver(() => {
      while (shownAt.length < Number(cell.textContent)) shownAt.push(Date.now());
    }).observe(cell, { subtree: true, childList: true, characterData: true });
  }`);
  const stop = churnAt(EVENTS_PER_SECOND, instance, standIn);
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
  const name = "a watch event to the changed text, p95, beside Deck's refresh";
  return atMost(name, p95 / DECK_REFRESH_MS, 1 / 30, `p95 ${p95} ms, median ${median(delays)} ms`);
}

/** Times what a person does in a queue of 10,000, from the action to the new rows. */
async function longQueue(page: Page, url: string, instance: Instance): Promise<Measure> {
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
  const link = await timed(
    () => page.goto(`${url}/queues/queue-0?focus=${instance.jobs[0]?.id}`),
    instance.jobs[0]?.name ?? '',
  );
  return {
    name: 'a queue with 10,000 waiting',
    value: `next page ${median(pages)} ms, filter ${filter} ms (250 of them awaiting more keys), link in ${link} ms`,
  };
}

export async function run(): Promise<Measure[]> {
  const spread = instanceOf(LARGE, Date.now());
  const overview = await withBerth(spread, (berth, standIn) =>
    withPage(async (page) => [
      await download(page, berth.url, spread),
      await latency(page, berth.url, spread, standIn),
    ]),
  );
  const oneLine = instanceOf(LARGE, Date.now(), { oneLine: true });
  return [
    ...overview,
    await withBerth(oneLine, (berth) => withPage((page) => longQueue(page, berth.url, oneLine))),
  ];
}
