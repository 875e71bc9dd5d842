import { expect, it } from 'vitest';
import { type Told, nextNews, pullProgress } from './progress';

/** Each step is `subject phase second`. It gives the steps that are announced. */
function announced(...steps: string[]) {
  let told: Told;
  return steps.filter((step) => {
    const [subject, phase, second] = step.split(' ');
    const progress: any = { subject, phase, now: 1000 * Number(second), mayBeReplaced: phase === 'aborted' };
    const news = nextNews(told ?? { progress }, progress);
    told = news.told;
    return news.announce;
  });
}

it('announces a start and an end once each', () => {
  expect(announced('a waiting 0', 'a running 10', 'a running 20', 'a passed 30', 'a passed 40')).toEqual([
    'a running 10',
    'a passed 30',
  ]);
});

it('does not announce what was already so', () => {
  expect(announced('a running 0', 'a running 10')).toEqual([]);
});

it('waits for a replacement before it calls an abort the end', () => {
  expect(announced('a running 0', 'a aborted 10', 'b waiting 20', 'b running 30')).toEqual(['b running 30']);
  expect(announced('a running 0', 'a aborted 10', 'a aborted 20', 'a aborted 30', 'a aborted 40')).toEqual([
    'a aborted 30',
  ]);
});

it('announces a replacement that is running when it is first seen', () => {
  expect(announced('a running 0', 'b running 10')).toEqual(['b running 10']);
});

it.each([
  [['success', 'success'], 2, 'All jobs passed'],
  [['success', 'aborted'], 2, 'Ended without all results'],
  [['success', 'a-new-state'], 2, 'Ended without all results'],
  [['success'], 2, 'Ended, and no job failed'],
])('describes a pull request that lists %j of %i runs', (states, total, expected) => {
  const counts = {
    waiting: 0,
    running: 0,
    failed: 0,
    passed: states.filter((state) => state === 'success').length,
  };
  const detail: any = {
    ...counts,
    total,
    pull: { org: 'a', repo: 'b', number: 1 },
    items: states.map((state) => ({ state })),
  };
  expect(pullProgress(detail).title).toBe(`${expected}: a/b#1`);
});
