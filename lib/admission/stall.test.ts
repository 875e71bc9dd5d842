import { expect, it } from 'vitest';
import { limitsOf } from '@/lib/domain/prow-config';
import {
  NOW,
  finishedJob,
  limits,
  minutesAgo,
  prowConfig,
  pullRefs,
  runningJob,
  waitingJob,
} from '@/lib/testing/builders';
import { admit } from './admit';

const queue = 'gpu';
const old = waitingJob('old', { queue, createdAt: minutesAgo(60) });
const justEnded = (fields = {}) => finishedJob('ended', { queue, completedAt: minutesAgo(1), ...fields });
const aborted = runningJob('holder', { queue, state: 'aborted' });
const short = (id, from, to) =>
  finishedJob(id, { queue, startedAt: minutesAgo(from), completedAt: minutesAgo(to) });
const resumed = (minutes) =>
  limitsOf(prowConfig({ gpu: 1 }), { previous: limits({ gpu: 0 }), now: minutesAgo(minutes) });

it.each([
  { when: 'it has been free for an hour', jobs: [old], grace: null },
  { when: 'it is new', jobs: [{ ...old, createdAt: minutesAgo(1) }], grace: 'just-freed' },
  { when: 'the holder just ended', jobs: [old, justEnded()], grace: 'just-freed' },
  {
    when: 'the holder ended 2 minutes ago',
    jobs: [old, justEnded({ completedAt: minutesAgo(2) })],
    grace: null,
  },
  {
    when: 'an abort has no completion time, and the newest job of the line is a minute old',
    jobs: [old, aborted, waitingJob('replacement', { queue })],
    grace: 'abort-unfinished',
  },
  ...[
    { pull: 7, grace: null },
    { pull: 8, grace: 'abort-unfinished' },
  ].map(({ pull, grace }) => ({
    when: `a job just arrived, and the next run after an unstamped abort for pull 7 was for pull ${pull}`,
    jobs: [
      { ...old, name: 'e2e', type: 'presubmit', refs: pullRefs('acme/api', pull) },
      {
        ...aborted,
        ...{ name: 'e2e', type: 'presubmit', refs: pullRefs('acme/api', 7) },
        ...{ createdAt: minutesAgo(90), startedAt: minutesAgo(90) },
      },
      waitingJob('unrelated', { queue }),
    ],
    grace,
  })),
  { when: 'an abort has had no completion time for long', jobs: [old, aborted], grace: null },
  {
    when: 'jobs keep arriving, but the abort came before Berth started 5 minutes ago',
    jobs: [old, aborted, waitingJob('replacement', { queue })],
    seen: { watchedSince: minutesAgo(5) },
    grace: null,
  },
  {
    when: 'the unstamped abort was of its own last run, long ago',
    jobs: [
      { ...old, queue: null, maxConcurrency: 1 },
      { ...aborted, queue: null, name: old.name, createdAt: minutesAgo(90), startedAt: minutesAgo(90) },
    ],
    grace: null,
  },
  {
    when: 'short jobs keep passing it through the other slot',
    jobs: [
      old,
      short('one', 1.5, 1),
      short('two', 1, 0.5),
      runningJob('three', { queue, startedAt: minutesAgo(0.4) }),
    ],
    given: limits({ gpu: 2 }),
    grace: null,
  },
  {
    when: 'two short jobs held both slots a minute ago',
    jobs: [old, short('one', 3, 1), short('two', 3, 0.5)],
    given: limits({ gpu: 2 }),
    grace: 'just-freed',
  },
  {
    when: 'an older waiter was just aborted',
    jobs: [
      old,
      waitingJob('older', { queue, createdAt: minutesAgo(90), state: 'aborted', completedAt: NOW }),
    ],
    grace: 'just-freed',
  },
  {
    when: 'a younger waiter was just aborted',
    jobs: [old, waitingJob('younger', { queue, state: 'aborted', completedAt: NOW })],
    grace: null,
  },
  {
    when: 'its own last run just ended in another queue',
    jobs: [{ ...old, maxConcurrency: 1 }, justEnded({ queue: null, name: old.name })],
    grace: 'just-freed',
  },
  {
    when: 'a job just ended, but slots were spare',
    jobs: [old, justEnded()],
    given: limits({ gpu: 2 }, 9),
    grace: null,
  },
  {
    when: 'a job just freed the global limit',
    jobs: [old, justEnded({ queue: null })],
    given: limits({ gpu: 1 }, 1),
    grace: 'just-freed',
  },
  {
    when: 'the holder was deleted',
    jobs: [old],
    seen: { ended: [runningJob('gone', { queue, state: 'aborted', completedAt: NOW })] },
    grace: 'just-freed',
  },
  {
    when: 'it just left scheduling',
    jobs: [old],
    seen: { justTriggered: new Set(['old']) },
    grace: 'just-freed',
  },
  { when: 'the data is stale or partial', jobs: [old], seen: { complete: false }, grace: 'incomplete-data' },
  { when: 'it is tied for one slot', jobs: [old, { ...old, id: 'twin' }], grace: null },
  {
    when: 'it is tied for the one run that its own limit allows',
    jobs: ['old', 'twin'].map((id) => ({ ...old, id, queue: null, maxConcurrency: 1 })),
    grace: null,
  },
  {
    when: 'it is tied for a slot that just freed',
    jobs: [old, { ...old, id: 'twin' }, justEnded()],
    grace: 'just-freed',
  },
  {
    when: 'it is tied, with a slot each',
    jobs: [old, { ...old, id: 'twin' }],
    given: limits({ gpu: 2 }),
    grace: null,
  },
  {
    when: 'the global limit just changed, but nothing runs',
    jobs: [old],
    given: limitsOf(prowConfig({ gpu: 1 }), { previous: limits({ gpu: 1 }, 9), now: NOW }),
    grace: null,
  },
  { when: 'its capacity changed 19 minutes ago', jobs: [old], given: resumed(19), grace: 'limit-changed' },
  { when: 'its capacity changed 20 minutes ago', jobs: [old], given: resumed(20), grace: null },
])('gives a free job the grace $grace when $when', ({ jobs, given = limits({ gpu: 1 }), seen, grace }) => {
  const [verdict] = admit(jobs, given, NOW, { complete: true, ...seen }).verdicts;
  expect(verdict).toMatchObject({ job: { id: 'old' }, grace, reason: grace ? 'ready' : 'stalled' });
});
