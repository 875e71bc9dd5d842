import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { type Served, eventually, runBerth, serveBerth } from '../support/berth';
import { startDeck } from '../support/deck';
import { deckConfig, prowJob } from '../support/deck-jobs';
import { at, configWith, savedProw, threeJobs } from '../support/saved-prow';

async function serve(args, options?) {
  const berth = await serveBerth(args, options);
  onTestFinished(berth.stop);
  return berth;
}

describe('a running server', () => {
  const odd = 'a"b\\c\nd/é 50%';
  const hidden = prowJob('secret-id', {
    metadata: { uid: 'u1' },
    spec: { hidden: true, job: 'secret-job', job_queue_name: odd },
  });
  let berth: Served;
  beforeAll(async () => {
    berth = await serveBerth(savedProw([...threeJobs, hidden], configWith({ gpu: 1, [odd]: 0 })).flags);
  });
  afterAll(() => berth.stop());
  const get = (path, init?) => fetch(berth.url + path, { redirect: 'manual', ...init });

  it.each([
    ['/', 200, 'is paused: 1 waiting'],
    ['/queues/gpu', 200, 'Its only slot is held by job-holder'],
    ['/queues/gpu?focus=first', 200, 'job-holder. Running for 10m'],
    ['/queues/gpu?tab=history', 200, 'Slot-hours by job'],
    ['/queues/gpu?hours=6', 200, 'Slot-hours by job'],
    ['/queues/gpu?tab=plan&capacity=4', 200, 'gpu: 4'],
    ['/queues/gpu?capacity=2', 200, '1 of 2 waiting jobs would start at once'],
    ['/queues/gpu?maintenance=3h', 200, 'No forecast for'],
    ['/queues/gpu?tab=config', 200, 'to list the jobs that name this queue'],
    ['/limits/nothing', 404, 'Job limit not found'],
    ['/jobs/first', 200, 'job-holder. Running for 10m'],
    [`/queues/${encodeURIComponent(odd)}`, 200, 'a hidden job'],
    ['/jobs/second', 200, '2nd in line for gpu'],
    ['/?order=name', 200, 'href="/running?queue=gpu"'],
    ['/?job=*first', 200, '1 matching of 3 jobs'],
    ['/running', 200, 'job-holder'],
    ['/clusters', 200, 'href="/running?cluster=default&amp;repo=acme%2Flab"'],
    ['/waiting?job=*first', 200, '1 matching of 3 jobs'],
    ['/pr/ACME/lab/12', 200, 'back of the line'],
    ['/config', 200, 'config.yaml:4'],
    ['/jobs/gone', 404, 'Sinker may have removed it'],
    ['/queues/100%', 404, 'No queue is named'],
    ['/go?q=nothing', 404, 'What the search box takes'],
    ['/nothing', 404, 'No such page'],
    ['/?at=soon', 400, 'at must be'],
  ])('renders %s on the server with status %i', async (path, status, text) => {
    const response = await get(path);
    const html = await response.text();
    expect(response.status).toBe(status);
    expect(html.replace(/<script[^]*?<\/script>/g, '')).toContain(text);
    expect(html).not.toContain('secret');
  });

  it('redirects /go within Berth, keeping the time', async () => {
    const response = await get(`/go?q=acme/lab%2312&at=${at('11:06')}`);
    expect([response.status, response.headers.get('location')]).toEqual([
      307,
      '/pr/acme/lab/12?at=2026-12-01T11%3A06%3A00Z',
    ]);
  });

  it.each([
    ['/api/v1/nothing', {}, 404, 'not-found'],
    ['/api/v1/jobs/%E0%A4%A', {}, 404, 'not-found'],
    ['/api/v1/status', { method: 'POST' }, 405, 'method-not-allowed'],
    ['/', { method: 'DELETE' }, 405, 'method-not-allowed'],
    [`/go?q=${'x'.repeat(5000)}`, {}, 414, 'query-too-long'],
  ])('refuses request %#', async (path, init, status, code) => {
    const response = await get(path, init);
    expect([response.status, (await response.json()).error.code]).toEqual([status, code]);
  });

  it("keeps an idle connection for longer than Google's load balancer does", async () => {
    expect((await fetch(`${berth.url}/healthz`)).headers.get('keep-alive')).toBe('timeout=620');
  });

  it.each(['/', '/api/v1/status', '/deck-extension.js'])('sends security headers with %s', async (path) => {
    const { headers } = await get(path);
    expect(headers.get('content-security-policy')).toMatch(
      /script-src 'self' 'nonce-[^']+';.*frame-ancestors 'none'/,
    );
    expect([headers.get('x-content-type-options'), headers.get('x-powered-by')]).toEqual(['nosniff', null]);
  });

  it('exports metrics by queue, with names escaped and no job in them', async () => {
    const text = await (await get('/metrics')).text();
    expect(text).toContain('berth_queue_oldest_wait_seconds{queue="gpu"} 300');
    expect(text).toContain('berth_queue_capacity{queue="a\\"b\\\\c\\nd/é 50%"} 0');
    expect(text).toContain('berth_waiting_jobs{reason="queue-full"} 2');
    expect(text).not.toMatch(/secret|job-first/);
  });

  it('describes its API', async () => {
    const { openapi, paths } = await berth.json('/api/v1/openapi.json');
    expect(openapi).toBe('3.1.0');
    expect(paths['/api/v1/status'].get.responses[200].content['application/json'].schema.required).toContain(
      'waiting',
    );
    expect(paths['/api/v1/queues/{name}/replay'].get.parameters.map(({ name }) => name)).toEqual([
      'name',
      'capacity',
      'at',
    ]);
  });

  it('says so when its port is taken', async () => {
    const { code, stderr } = await runBerth([
      'serve',
      '--port',
      new URL(berth.url).port,
      ...savedProw().flags,
    ]);
    expect([code, stderr]).toEqual([2, expect.stringContaining('the port is in use')]);
  });
});

it('keeps the last good config under an error, and recovers', async () => {
  const { flags, configPath } = savedProw();
  const berth = await serve(flags);
  writeFileSync(configPath, 'plank:\n  job_queue_capacities:\n    gpu: many\n');
  const failed = await eventually(async () => {
    const status = await berth.json('/api/v1/status');
    return status.config.error && status;
  });
  expect(failed).toMatchObject({
    config: { error: expect.stringContaining('config.yaml:3') },
    queues: [{ capacity: 1 }],
  });
  expect(await (await fetch(`${berth.url}/metrics`)).text()).toContain('berth_config_load_failed 1');
  writeFileSync(configPath, configWith({ gpu: 3 }));
  await expect
    .poll(() => berth.json('/api/v1/status'))
    .toMatchObject({ config: { error: null }, queues: [{ capacity: 3 }] });
});

it('stays up under a broken job file, and says that Plank has probably rejected it', async () => {
  const { flags, dir } = savedProw(threeJobs, undefined, {
    'jobs/a.yaml': 'periodics:\n- name: nightly\n  job_queue_name: gpu\n',
  });
  const berth = await serve([...flags, '--job-config-path', join(dir, 'jobs')]);
  await expect
    .poll(() => berth.json('/api/v1/queues/gpu/members'))
    .toMatchObject({ items: [{ job: 'nightly' }] });
  writeFileSync(join(dir, 'jobs/b.yaml'), 'periodics: [\n');
  const page = () => fetch(berth.url).then((response) => response.text());
  await expect.poll(page).toMatch(/Plank has probably rejected this config.*b\.yaml/);
  expect((await berth.json('/api/v1/status')).waiting).toHaveLength(2);
});

it('answers 503, never an empty list, until it has a first view', async () => {
  const deck = await startDeck({ jobs: threeJobs, config: deckConfig({ gpu: 1 }) });
  await deck.stop();
  const berth = await serve(['--from-deck', deck.url], { ready: false });
  const statusOf = async (path) => (await fetch(berth.url + path)).status;
  expect(
    await Promise.all(['/healthz', '/metrics', '/healthz/ready', '/api/v1/status', '/'].map(statusOf)),
  ).toEqual([200, 200, 503, 503, 503]);
  expect(await (await fetch(berth.url)).text()).not.toMatch(/0 waiting/);
});

it('streams an event on change, and on SIGTERM closes the stream and exits 0', async () => {
  const { flags, configPath } = savedProw();
  const berth = await serve(flags);
  const response = await fetch(`${berth.url}/api/v1/events`);
  expect(response.headers.get('cache-control')).toBe('no-cache, no-transform');
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  expect((await reader.read()).value).toContain('event: change\ndata: {"ready":true,"stale":false}\n\n');
  writeFileSync(configPath, configWith({ gpu: 0 }));
  do expect((await reader.read()).value).toContain('event: change');
  while ((await berth.json('/api/v1/queues/gpu')).state !== 'paused');

  expect(await berth.stop()).toBe(0);
  // A stream that was cut, not closed, would throw here.
  while (!(await reader.read()).done);
  expect(berth.output.stdout).toBe('');
  const log = berth.output.stderr.trim().split('\n');
  expect(log.map((line) => JSON.parse(line).event)).toEqual(['listening', 'ready', 'stopping']);
});

it('goes on answering after the reader of its log has gone', async () => {
  const { flags, configPath } = savedProw();
  const berth = await serve(flags);
  berth.child.stderr.destroy();
  writeFileSync(configPath, 'plank: [');
  await eventually(async () => (await berth.json('/api/v1/status')).config.error);
  expect(await berth.stop()).toBe(0);
});
