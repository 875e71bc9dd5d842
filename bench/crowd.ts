import type { ClientRequest } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { JobDetail, LineDetail, PullDetail } from '@/lib/api/answers';
import { groupBy } from '@/lib/domain/collections';
import { type Job, byAge, isWaiting } from '@/lib/domain/job';
import { SECOND } from '@/lib/domain/time';
import { churnAt } from './churn';
import {
  BUSY_EVENTS_PER_SECOND,
  DECK_REFRESH_MS,
  type FullBerth,
  coresUsed,
  withFullBerth,
} from './full-berth';
import { type Instance, LARGE } from './instance';
import { type Measure, atMost, median, quantile } from './measure';
import { megabytesOf } from './stand-in';
import { timedGet, watch } from './viewer';

const VIEWERS = 1000;
/** So many arrive in the same instant, as from a link in a chat. The others come one by one. */
const FIRST_BURST = 200;
const ARRIVAL_GAP_MS = 50;
const MEASURE_MS = 90 * SECOND;
/** Kubernetes' default, which is stricter than the shipped Deployment's. */
const PROBE_TIMEOUT_MS = SECOND;

interface Page {
  readonly path: string;
  readonly targets: readonly string[];
  /** The queue whose next start changes the page, and the text that then changes. */
  readonly queue?: string;
  readonly textOf?: (answer: never) => unknown;
}

const WHOLE_PROW_PAGES: readonly Page[] = [
  { path: '/', targets: ['/overview?omit=queues,jobs', '/lines?limit=50&offset=0&show=active'] },
  { path: '/waiting', targets: ['/waiting'] },
  { path: '/running', targets: ['/running'] },
  { path: '/clusters', targets: ['/clusters'] },
];

/** For each queue: its own page, those of its three newest jobs, and a pull request's. */
function pagesOf({ jobs }: Instance): Page[] {
  const waiting = jobs.filter((job) => isWaiting(job) && !job.hidden).sort((a, b) => byAge(b, a));
  const byQueue = [...groupBy(waiting, (job) => job.queue)];
  const jobPage = (queue: string, { id }: Job): Page => ({
    path: `/jobs/${id}`,
    targets: [`/jobs/${id}`, `/jobs/${id}/lanes`],
    queue,
    textOf: ({ position }: JobDetail) => position,
  });
  const pullPage = (queue: string, { id, refs }: Job): Page => {
    const path = `/pr/acme/${queue}/${refs[0]?.pulls[0]?.number}`;
    return {
      path,
      targets: [path],
      queue,
      textOf: ({ items }: PullDetail) => items.find((row) => row.id === id)?.position,
    };
  };
  const linePage = (queue: string): Page => ({
    path: `/queues/${queue}`,
    targets: [`/queues/${queue}`, `/queues/${queue}/lanes`],
    queue,
    textOf: ({ items }: LineDetail) =>
      items
        .map(({ id }) => id)
        .slice(0, 3)
        .join(),
  });
  return [
    ...[0, 1, 2].flatMap((nth) => byQueue.map(([queue, own]) => jobPage(queue, own[nth] as Job))),
    ...WHOLE_PROW_PAGES,
    ...byQueue.flatMap(([queue, own]) => [linePage(queue), pullPage(queue, own[3] as Job)]),
  ].slice(0, VIEWERS);
}

async function measure({ berth, standIn, instance }: FullBerth): Promise<Measure[]> {
  const pages = pagesOf(instance);
  const streams: ClientRequest[] = [];
  const [delays, loads, probes]: [number[], number[], (number | null)[]] = [[], [], []];
  /** For each queue, the times of the starts that each of its viewers has yet to see. */
  const unseen = new Map<string | null | undefined, number[][]>();
  let [failures, measuring] = [0, false];

  async function view({ path, targets, queue, textOf }: Page): Promise<void> {
    // A page may come without its answers, so they are always fetched after it.
    const began = performance.now();
    const page = await timedGet(berth.url + path);
    const answers = await Promise.all(targets.map((target) => timedGet(`${berth.url}/api/v1${target}`)));
    if ([page, ...answers].includes(null)) failures++;
    else loads.push(performance.now() - began);
    const starts: number[] = [];
    if (queue) unseen.set(queue, [...(unseen.get(queue) ?? []), starts]);
    let shown: unknown;
    const onAnswer = (answer: unknown): void => {
      const text = textOf?.(answer as never);
      if (text !== shown) for (const at of starts.splice(0)) delays.push(performance.now() - at);
      shown = text;
    };
    streams.push(await watch(berth.url, targets, onAnswer, () => failures++));
  }

  const stop = churnAt(BUSY_EVENTS_PER_SECOND, instance, standIn, ({ queue }) => {
    if (measuring) for (const starts of unseen.get(queue) ?? []) starts.push(performance.now());
  });
  const upstreamAlone = await requestsDuring(standIn, () => sleep(30 * SECOND));
  const probing = setInterval(
    async () => probes.push(await timedGet(`${berth.url}/healthz`, PROBE_TIMEOUT_MS)),
    250,
  );
  await Promise.all(
    pages.map((page, nth) => sleep(Math.max(0, nth - FIRST_BURST) * ARRIVAL_GAP_MS).then(() => view(page))),
  );
  await sleep(5 * SECOND);

  measuring = true;
  const [cores, upstream] = await Promise.all([
    coresUsed(berth, MEASURE_MS),
    requestsDuring(standIn, () => sleep(30 * SECOND)),
  ]);
  measuring = false;
  await sleep(10 * SECOND);
  const never = [...unseen.values()].flat(2).map(() => Infinity);
  const megabytes = await megabytesOf(berth, 'process_resident_memory_bytes');
  const failed = failures + probes.filter((ms) => ms === null).length;
  stop();
  clearInterval(probing);
  for (const stream of streams) stream.destroy();

  const ms = (value: number): string => `${Math.round(value)} ms`;
  const p95 = quantile([...delays, ...never], 0.95);
  const spread = `p95 ${ms(p95)}, median ${ms(median(delays))}, of ${delays.length} changes; ${never.length} never shown`;
  return [
    atMost(
      "1,000 viewers: an event to the new text, p95, beside Deck's refresh",
      p95 / DECK_REFRESH_MS,
      1 / 30,
      spread,
    ),
    {
      name: 'failed requests, streams and probes',
      value: String(failed),
      target: { text: 'none', met: failed === 0 },
      detail: `the slowest of ${probes.length} probes took ${ms(Math.max(...probes.map((one) => one ?? Infinity)))}; pages loaded in ${ms(median(loads))}, and ${ms(quantile(loads, 0.95))} at p95`,
    },
    {
      name: 'requests to the API server in 30 s, with 1,000 viewers and with none',
      value: `${upstream} and ${upstreamAlone}`,
      target: { text: 'no more', met: upstream <= upstreamAlone },
    },
    { name: 'Berth meanwhile', value: `${cores.toFixed(2)} cores, ${megabytes} MB resident` },
  ];
}

/** Over a whole number of Berth's watches, so that each count sees as many begin. */
async function requestsDuring(standIn: FullBerth['standIn'], wait: () => Promise<unknown>): Promise<number> {
  const before = standIn.requests;
  await wait();
  return standIn.requests - before;
}

export const run = (): Promise<Measure[]> => withFullBerth(LARGE, measure);
