import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { CostlyAnswers, MOST_WAITING, costOf } from './costly-answers';
import { questionAt } from './question';
import { errorReply } from './reply';

const question = (capacity) => ({ route: 'replay', names: { name: 'gpu' }, query: { capacity } }) as any;

async function withFullQueue() {
  const begun = [];
  const costly = new CostlyAnswers(
    ({ query }, signal) =>
      new Promise((resolve) => begun.push({ capacity: query.capacity, signal, resolve })),
  );
  const first = new AbortController();
  const running = [0, 1, 2].map((nth) => costly.ask(question(nth), 'past', nth ? undefined : first.signal));
  await nextTurn();
  expect(begun).toHaveLength(3);
  return { costly, begun, running, first };
}

it.each([
  ['/overview', null],
  ['/jobs/a/lanes', null],
  ['/status', 'list'],
  ['/waiting', 'list'],
  ['/overview?at=1h', 'past'],
  ['/status?at=1h', 'past'],
  ['/limits/e2e/what-if?capacity=2', 'past'],
  ['/report.csv', 'past'],
])('%s has the cost %s', async (target, cost) => {
  expect(costOf(await questionAt(target))).toBe(cost);
});

it('refuses with 503 and Retry-After past the limit, and still answers about the present', async () => {
  const { costly, begun } = await withFullQueue();
  for (let nth = 0; nth < MOST_WAITING; nth++) void costly.ask(question(10 + nth), 'past');
  const refusal = await costly.ask(question(99), 'past').catch((error) => errorReply(error, () => {}));
  expect(refusal).toMatchObject({ status: 503, headers: { 'Retry-After': '2' } });
  expect(JSON.parse(new TextDecoder().decode(refusal.body)).error.code).toBe('busy');
  void costly.ask(question(100), 'list');
  await nextTurn();
  expect(begun.at(-1).capacity).toBe(100);
});

it('makes one answer for all who wait for the same, and gives nobody one that began before they asked', async () => {
  const { costly, begun } = await withFullQueue();
  const replies = Array.from({ length: 100 }, () => costly.ask(question(0), 'past'));
  begun[0].resolve('old');
  await nextTurn();
  begun[3].resolve('new');
  expect(new Set(await Promise.all(replies))).toEqual(new Set(['new']));
  expect(begun).toHaveLength(4);
});

it('drops a waiting answer when its last asker has gone, and tells one that has begun', async () => {
  const { costly, begun, first } = await withFullQueue();
  const [alone, oneOfTwo] = [new AbortController(), new AbortController()];
  const dropped = costly.ask(question(10), 'past', alone.signal).catch(({ name }) => name);
  void costly.ask(question(11), 'past', oneOfTwo.signal);
  void costly.ask(question(11), 'past');
  for (const asker of [alone, oneOfTwo, first]) asker.abort();
  expect(costly.size).toBe(4);
  expect(begun.map(({ signal }) => signal.aborted)).toEqual([true, false, false]);
  begun[0].resolve();
  expect(await dropped).toBe('AbortError');
  await nextTurn();
  expect(begun.slice(3).map(({ capacity, signal }) => [capacity, signal.aborted])).toEqual([[11, false]]);
});
