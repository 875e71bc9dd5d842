import { spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { createGzip } from 'node:zlib';
import type { Page } from '@playwright/test';
import { MINUTE, SECOND } from '@/lib/domain/time';
import { withPage } from './browser';
import { churnAt } from './churn';
import { BUSY_EVENTS_PER_SECOND, type FullBerth, withFullBerth } from './full-berth';
import { type Instance, LARGE, inScratch, saveInstance } from './instance';
import { type Measure, atMost, median } from './measure';
import { prowJobOf } from './prow-job';
import { megabytesOf } from './stand-in';

const MINUTES = 10;
const TABS = ['now', 'history', 'plan', 'config'];

async function deckFeedBytes({ jobs }: Instance): Promise<number> {
  const gzip = createGzip();
  for (const job of jobs) gzip.write(`${JSON.stringify(prowJobOf(job, { omit: true }))},`);
  let bytes = 0;
  for await (const chunk of gzip.end()) bytes += (chunk as Buffer).length;
  return bytes;
}

/** The peak memory of a process that only reads and parses the list. */
const parseMegabytes = (instance: Instance): Promise<number> =>
  inScratch((cwd) => {
    saveInstance(instance, cwd);
    const script =
      "JSON.parse(require('fs').readFileSync('jobs.json','utf8')); process.resourceUsage().maxRSS";
    return (Number(spawnSync(process.execPath, ['-p', script], { cwd }).stdout) * 1024) / 1e6;
  });

/** Gives the way to read how many bytes the page has taken off the wire, those of a stream that is still open too. */
async function countBytes(page: Page): Promise<() => number> {
  const byRequest = new Map<string, number>();
  const session = await page.context().newCDPSession(page);
  session.on('Network.dataReceived', ({ requestId, encodedDataLength }) =>
    byRequest.set(requestId, (byRequest.get(requestId) ?? 0) + encodedDataLength),
  );
  session.on('Network.loadingFinished', ({ requestId, encodedDataLength }) =>
    byRequest.set(requestId, encodedDataLength),
  );
  await session.send('Network.enable');
  return () => [...byRequest.values()].reduce((sum, bytes) => sum + bytes, 0);
}

/** Each tab of a queue that the churn leaves alone is open for a quarter of the time. */
async function quietRequests(page: Page, url: string): Promise<Measure> {
  let requests = 0;
  page.on('request', () => requests++);
  const rates: number[] = [];
  for (const tab of TABS) {
    await page.goto(`${url}/queues/probe?tab=${tab}`);
    await sleep(10 * SECOND);
    const ms = (MINUTES * MINUTE) / TABS.length - 12 * SECOND;
    requests = 0;
    await sleep(ms);
    rates.push(requests / (ms / MINUTE));
  }
  return {
    name: 'requests a minute from a page whose line is quiet',
    value: Math.max(...rates).toFixed(1),
    target: { text: '≤ 6', met: Math.max(...rates) <= 6 },
    detail: TABS.map((tab, at) => `${tab} ${rates[at]?.toFixed(1)}`).join(', '),
  };
}

async function measure({ berth, standIn, instance }: FullBerth, page: Page, other: Page): Promise<Measure[]> {
  const [deck, parse] = [await deckFeedBytes(instance), await parseMegabytes(instance)];
  const stop = churnAt(BUSY_EVENTS_PER_SECOND, instance, standIn);
  const bytes = await countBytes(page);
  const memory: number[] = [];
  const sampling = setInterval(
    async () => memory.push(await megabytesOf(berth, 'process_resident_memory_bytes')),
    15 * SECOND,
  );
  await page.goto(berth.url);
  const firstLoad = sleep(2 * SECOND).then(bytes);
  const [quiet] = await Promise.all([quietRequests(other, berth.url), sleep(MINUTES * MINUTE)]);
  clearInterval(sampling);
  stop();
  const kilobytes = (count: number): string => `${Math.round(count / 1000)} KB`;
  return [
    atMost(
      "ten minutes of an open overview, beside one load of Deck's feed",
      bytes() / deck,
      1 / 5,
      `${kilobytes(bytes())}, of which the first load is ${kilobytes(await firstLoad)}, beside ${kilobytes(deck)}`,
    ),
    quiet,
    atMost(
      'resident memory while serving, beside JSON.parse of the list',
      median(memory) / parse,
      0.4,
      `${median(memory)} MB, and ${Math.max(...memory)} at most, beside ${Math.round(parse)}`,
    ),
  ];
}

export const run = (): Promise<Measure[]> =>
  withFullBerth(LARGE, (full) => withPage((page) => withPage((other) => measure(full, page, other))));
