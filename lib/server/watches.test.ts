import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { withDelta } from '@/lib/api/answer-delta';
import { UNTIL_DONE } from '@/lib/instance/forecast-cache';
import {
  NOW,
  minutesAgo,
  pastRuns,
  prowConfig,
  pullRefs,
  runningJob,
  waitingJob,
} from '@/lib/testing/builders';
import { instanceOf } from '@/lib/testing/test-instance';
import { Answers } from './answers';
import { Watches, watchedQuestions } from './watches';

const holder = runningJob('holder', { queue: 'gpu', name: 'e2e' });
const mine = waitingJob('mine', {
  queue: 'gpu',
  name: 'e2e',
  refs: pullRefs('acme/api', 7),
  createdAt: minutesAgo(1),
});
const jobs = [...pastRuns('e2e', 30, { queue: 'gpu' }), holder, mine, runningJob('other', { queue: 'arm' })];

async function watching(targets) {
  const test = instanceOf({ config: prowConfig({ gpu: 1, arm: 1 }), jobs });
  const onFault = (error) => expect.fail(error);
  const answers = new Answers(test.instance, { onFault, forecastWait: UNTIL_DONE });
  const watches = new Watches(test.instance, answers, onFault);
  test.instance.subscribe((change) => watches.changed(change));
  const [events, bodies] = [[], {}];
  const send = (_, data) => {
    const event = JSON.parse(data);
    const target = targets[event.watch];
    events.push({ ...event, target });
    bodies[target] = event.body ?? (event.delta ? withDelta(bodies[target], event.delta) : bodies[target]);
  };
  const stop = watches.watch(await watchedQuestions(targets), { send });
  onTestFinished(stop);
  /** Waits until each answer is the API's own, and gives those that were sent meanwhile. */
  const woken = async (same = targets) => {
    for (const target of same)
      await expect.poll(() => bodies[target], { timeout: 8000 }).toEqual(await test.get(target));
    await sleep(150);
    return [...new Set(events.splice(0).flatMap(({ target, changed }) => (changed ? [target] : [])))].sort();
  };
  await woken();
  // The clock stands still, so that an answer which is not woken stays right.
  const change = (to) => test.change({ now: NOW, ...to });
  return { change, woken, events, bodies, watches, stop };
}

const PAGES = [
  '/jobs/mine',
  '/jobs/mine/lanes',
  '/pr/acme/api/7',
  '/queues/gpu',
  '/queues/arm',
  '/lines',
  '/queues/gpu/members',
];

it('wakes only the answers that a change touches, and each then equals what its route gives', async () => {
  const { change, woken } = await watching(PAGES);
  await change({ events: [{ type: 'added', job: waitingJob('new', { queue: 'arm' }) }] });
  expect(await woken()).toEqual(['/lines', '/queues/arm']);
  await change({ events: [{ type: 'updated', job: { ...holder, state: 'success', completedAt: NOW } }] });
  expect(await woken()).toEqual([
    '/jobs/mine',
    '/jobs/mine/lanes',
    '/lines',
    '/pr/acme/api/7',
    '/queues/gpu',
  ]);
  await change({ events: [{ type: 'added', job: waitingJob('unit', { refs: pullRefs('acme/api', 7) }) }] });
  expect(await woken()).toEqual(['/lines', '/pr/acme/api/7']);
});

it.each([
  ['a pause', { config: { config: prowConfig({ gpu: 0, arm: 1 }) } }],
  ['stale data', { source: { stale: true } }],
  [
    'a repository that is now hidden',
    { config: { config: prowConfig({ gpu: 1, arm: 1 }, { hiddenRepos: ['acme'] }) } },
  ],
])('wakes every answer for %s', async (_, to) => {
  const { change, woken } = await watching(PAGES);
  await change(to);
  expect(await woken()).toEqual(PAGES.toSorted());
});

it('sends the rows that have changed, and not the others', async () => {
  const { change, events, bodies } = await watching(['/lines']);
  await change({ events: [{ type: 'added', job: runningJob('more', { queue: 'arm' }) }] });
  await expect.poll(() => events.length).toBeGreaterThan(0);
  expect(events[0].body).toBeUndefined();
  expect(JSON.stringify(events[0].delta).length).toBeLessThan(JSON.stringify(bodies['/lines']).length / 4);
});

const GUESSES = ['/jobs/secret-id', '/limits/secret', '/pr/acme/secret/9'];
const guessed = { name: 'secret', maxConcurrency: 1, refs: pullRefs('acme/secret', 9) };

it('fills in a page that was not found once its job appears', async () => {
  const { change, woken, bodies } = await watching(GUESSES);
  await change({ events: [{ type: 'added', job: waitingJob('secret-id', guessed) }] });
  expect(await woken()).toEqual(GUESSES);
  expect(bodies['/jobs/secret-id'].job).toBe('secret');
});

it("confirms no guess at a hidden job's id, name or pull request by waking for it", async () => {
  const { change, woken } = await watching(GUESSES);
  await change({ events: [{ type: 'added', job: waitingJob('secret-id', { ...guessed, hidden: true }) }] });
  expect(await woken()).toEqual([]);
});

it('forgets an answer when its last viewer has gone', async () => {
  const { change, events, watches, stop } = await watching(['/queues/gpu']);
  stop();
  await change({ events: [{ type: 'removed', id: 'holder' }] });
  await sleep(150);
  expect([watches.size, events]).toEqual([0, []]);
});

it.each([
  [['/status'], /cannot follow the status/],
  [['/queues/gpu?at=1h'], /or the past/],
  [['/nothing'], /must be the path of a route/],
  [['http://example.org/overview'], /must be the path of a route/],
  [['/queues/gpu?limit=x'], /^limit /],
  [Array(9).fill('/overview'), /at most 8/],
])('refuses to watch %j', async (targets, message) => {
  await expect(watchedQuestions(targets)).rejects.toMatchObject({
    code: 'bad-request',
    message: expect.stringMatching(message),
  });
});
