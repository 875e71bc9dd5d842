import { setTimeout as sleep } from 'node:timers/promises';
import { HOUR, MINUTE, SECOND, toTimestamp } from '@/lib/domain/time';
import { churnAt } from './churn';
import { BUSY_EVENTS_PER_SECOND, type FullBerth, withFullBerth } from './full-berth';
import { LARGE } from './instance';
import { type Measure, atMost, median, quantile } from './measure';
import { megabytesOf } from './stand-in';
import { timedGet } from './viewer';

const CLIENTS = 10;
const MEASURE_MS = 20 * SECOND;
const OVERVIEW = ['/overview?omit=queues,jobs', '/lines?limit=50&offset=0&show=active'];

const earlier = (nth: number): string => toTimestamp(Date.now() - 6 * HOUR - nth * MINUTE);

/** No two requests are alike, so no cache answers them. */
const ROUTES: Readonly<Record<string, (nth: number) => string>> = {
  'a rewound status': (nth) => `/status?at=${earlier(nth)}`,
  'a rewound overview': (nth) => `/overview?at=${earlier(nth)}`,
  'the status': () => '/status',
  "a queue's history": (nth) => `/queues/queue-${nth % 200}/history?hours=${24 + (nth % 23)}`,
  'a what-if': (nth) => `/queues/queue-${nth % 200}/what-if?capacity=${1 + (nth % 37)}`,
  'a report': (nth) => `/report?by=job&since=${earlier(1440 + nth)}`,
  'the waiting list': (nth) => `/waiting?limit=1000&offset=${nth % 9000}`,
  "a queue's lanes": (nth) => `/queues/queue-${nth % 200}/lanes`,
};

/** The times in which both of the overview's answers come, asked for ten times a second. */
async function overviewTimes(api: string): Promise<number[]> {
  const times: Promise<number>[] = [];
  for (const end = performance.now() + MEASURE_MS; performance.now() < end; await sleep(100)) {
    const both = Promise.all(OVERVIEW.map((target) => timedGet(api + target)));
    times.push(both.then((each) => Math.max(...each.map((ms) => ms ?? Infinity))));
  }
  return Promise.all(times);
}

async function underLoad(
  api: string,
  target: (nth: number) => string,
): Promise<{ p95: number; text: string }> {
  const own: (number | null)[] = [];
  let [nth, looping] = [0, true];
  const clients = Array.from({ length: CLIENTS }, async () => {
    while (looping) own.push(await timedGet(api + target(nth++), 5 * MINUTE));
  });
  const p95 = quantile(await overviewTimes(api), 0.95);
  looping = false;
  await Promise.all(clients);
  const answered = own.filter((ms) => ms !== null);
  return {
    p95,
    text: `${Math.round(p95)} ms, while ${answered.length} of ${own.length} were answered in ${Math.round(median(answered))} ms`,
  };
}

async function measure({ berth, standIn, instance }: FullBerth): Promise<Measure[]> {
  const api = `${berth.url}/api/v1`;
  const stop = churnAt(BUSY_EVENTS_PER_SECOND, instance, standIn);
  await overviewTimes(api);
  const alone = quantile(await overviewTimes(api), 0.95);
  const loads: [name: string, { p95: number; text: string }][] = [];
  let megabytes = 0;
  for (const [name, target] of Object.entries(ROUTES)) {
    loads.push([name, await underLoad(api, target)]);
    megabytes = Math.max(megabytes, await megabytesOf(berth, 'process_resident_memory_bytes'));
  }
  stop();
  const worst = Math.max(...loads.map(([, { p95 }]) => p95));
  const detail = [
    `none: ${Math.round(alone)} ms`,
    ...loads.map(([name, { text }]) => `${name}: ${text}`),
  ].join('\n    ');
  return [
    atMost(
      "the overview's p95 while ten clients loop on the costliest route, beside none",
      worst / alone,
      3,
      detail,
    ),
    { name: 'Berth meanwhile', value: `up to ${megabytes} MB resident` },
  ];
}

export const run = (): Promise<Measure[]> => withFullBerth(LARGE, measure);
