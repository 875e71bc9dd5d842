import { readdirSync } from 'node:fs';
import { constants, getPriority } from 'node:os';
import { beforeAll, expect, it } from 'vitest';
import { MOST_WAITING } from '@/lib/server/costly-answers';
import { type Served, eventually, serveBerth } from '../support/berth';
import { prowJob } from '../support/deck-jobs';
import { at, savedProw, threeJobs } from '../support/saved-prow';

const many = Array.from({ length: 3000 }, (_, nth) =>
  prowJob(`job-${nth}`, { metadata: { creationTimestamp: at('11:01') } }),
);
const hidden = prowJob('secret', {
  metadata: { uid: undefined },
  spec: { hidden: true, max_concurrency: 1 },
});
let berth: Served;
beforeAll(async () => {
  berth = await serveBerth(savedProw([...threeJobs, hidden, ...many]).flags);
  return berth.stop;
});

const backlog = async () =>
  Number(/^berth_costly_answers (\d+)/m.exec(await (await fetch(`${berth.url}/metrics`)).text())[1]);

const rewinds = (count, signal?) =>
  Array.from({ length: count }, (_, nth) => fetch(`${berth.url}/api/v1/status?at=${nth + 1}s`, { signal }));

it('calls a hidden job the same in the status, which the simulation thread makes, and on the main thread', async () => {
  const { waiting, limits } = await berth.json('/api/v1/status');
  const { id } = waiting.find((job) => job.hidden);
  expect(await berth.json(`/api/v1/jobs/${id}`)).toMatchObject({ id, hidden: true });
  expect((await berth.json('/api/v1/limits')).items.map(({ key }) => key)).toEqual(
    limits.map(({ key }) => key),
  );
  expect(limits).toHaveLength(1);
});

it('lowers the priority of the simulation thread on Linux, and never that of the main one', async () => {
  await berth.json('/api/v1/status');
  const { pid } = berth.child;
  expect(getPriority(pid)).toBe(getPriority());
  if (process.platform !== 'linux') return;
  const priorities = readdirSync(`/proc/${pid}/task`).map((thread) => getPriority(Number(thread)));
  expect(Math.max(...priorities)).toBe(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
});

it('refuses costly questions past its limit, answers the live ones meanwhile, and drops those that nobody waits for', async () => {
  const gone = new AbortController();
  const asked = rewinds(4 * MOST_WAITING, gone.signal);
  const refused = await Promise.any(
    asked.map(async (one) => ((await one).status === 503 ? one : Promise.reject())),
  );
  expect([refused.headers.get('retry-after'), (await refused.json()).error.code]).toEqual(['2', 'busy']);
  expect((await berth.json('/api/v1/queues/gpu')).running).toBe(1);
  gone.abort();
  await Promise.allSettled(asked);
  await eventually(async () => (await backlog()) === 0);
  expect((await rewinds(1)[0]).status).toBe(200);
  expect(berth.output.stderr).not.toContain('"fault"');
});

it('sends a watched answer whole and compressed, and refuses to watch the past', async () => {
  const response = await fetch(
    `${berth.url}/api/v1/events?watch=${encodeURIComponent('/queues/gpu?limit=1')}`,
  );
  expect(response.headers.get('content-encoding')).toBe('gzip');
  let text = '';
  for await (const part of response.body.pipeThrough(new TextDecoderStream()))
    if (/event: answer\n.*\n\n/.test((text += part))) break;
  const event = JSON.parse(/event: answer\ndata: (.*)/.exec(text)[1]);
  expect(event).toMatchObject({ watch: 0, status: 200, body: { name: 'gpu', running: 1, limit: 1 } });
  expect((await berth.json('/api/v1/events?watch=/report')).error.code).toBe('bad-request');
});
