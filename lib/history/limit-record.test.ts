import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { HOUR, MINUTE } from '@/lib/domain/time';
import { limits } from '@/lib/testing/builders';
import { queueCapacities } from './capacity-steps';
import { entriesFrom } from './limit-entries';
import { LimitRecord } from './limit-record';
import { gapsIn, lengthOf } from './spans';

const entry = (origin, minute, from, to, more = {}) => ({
  queue: 'gpu',
  at: minute * MINUTE,
  from,
  to,
  origin,
  commit: null,
  author: null,
  message: null,
  file: null,
  ...more,
});
const git = (minute, from, to, author) => entry('git', minute, from, to, { author, commit: `by-${author}` });
const ALWAYS = [{ from: 0, to: Infinity }];
const changesOf = (...entries) =>
  new LimitRecord(entries, ALWAYS)
    .changes(Infinity)
    .reverse()
    .map(({ at, from, to, author }) => [at / MINUTE, from, to, author]);

describe('the changes of a queue', () => {
  it.each([
    ['leave out the value that the record began with', [entry('first', 0, null, 2)], []],
    [
      'give what Berth saw the commit that made it, and keep the time at which it came into force',
      [entry('first', 0, null, 2), git(10, 2, 0, 'ana'), entry('seen', 13, 2, 0)],
      [[13, 2, 0, 'ana']],
    ],
    [
      'pair two commits with their rollouts, though both merged before the first arrived',
      [
        entry('first', 0, null, 2),
        git(10, 2, 0, 'ana'),
        git(12, 0, 3, 'bo'),
        entry('seen', 13, 2, 0),
        entry('seen', 15, 0, 3),
      ],
      [
        [13, 2, 0, 'ana'],
        [15, 0, 3, 'bo'],
      ],
    ],
    [
      'take a commit that came after the edit was seen',
      [entry('first', 0, null, 2), entry('seen', 5, 2, 0), git(9, 2, 0, 'ana')],
      [[5, 2, 0, 'ana']],
    ],
    [
      'date by git what Berth only found later',
      [entry('first', 0, null, 2), git(10, 2, 0, 'ana'), entry('found', 900, 2, 0)],
      [[10, 2, 0, 'ana']],
    ],
    [
      'credit nobody with a value that the last commit did not set',
      [git(10, null, 2, 'ana'), entry('first', 900, null, 0)],
      [
        [10, null, 2, 'ana'],
        [900, 2, 0, null],
      ],
    ],
    [
      "do not give a second pause the first one's author",
      [
        entry('first', 0, null, 2),
        git(10, 2, 0, 'ana'),
        entry('seen', 11, 2, 0),
        entry('seen', 20, 0, 2),
        entry('seen', 30, 2, 0),
      ],
      [
        [11, 2, 0, 'ana'],
        [20, 0, 2, null],
        [30, 2, 0, null],
      ],
    ],
    [
      'do not do so either where Berth came upon the first pause already made',
      [git(10, 2, 0, 'ana'), entry('first', 11, null, 0), entry('seen', 20, 0, 2), entry('seen', 30, 2, 0)],
      [
        [10, 2, 0, 'ana'],
        [20, 0, 2, null],
        [30, 2, 0, null],
      ],
    ],
    [
      'keep two commits of one second in order',
      [git(10, null, 2, 'ana'), git(10, 2, 0, 'bo')],
      [
        [10, null, 2, 'ana'],
        [10, 2, 0, 'bo'],
      ],
    ],
  ])('%s', (_, entries, expected) => expect(changesOf(...entries)).toEqual(expected));
});

it('is sure of a capacity only where no change can have been missed', () => {
  const watched = [
    { from: HOUR, to: 2 * HOUR },
    { from: 5 * HOUR, to: 6 * HOUR },
  ];
  const record = new LimitRecord(
    [entry('first', 60, null, 2), entry('found', 240, 2, 0, { observedAt: 5 * HOUR })],
    watched,
  );
  const steps = queueCapacities(record, 'gpu', { from: 0, to: 6 * HOUR }, undefined);
  expect(steps.map(({ from, capacity, recorded }) => [from / HOUR, capacity, recorded])).toEqual([
    [0, 2, false],
    [1, 2, true],
    [2, 2, false],
    [4, 0, true],
  ]);
});

it('gives back the limits of every moment that it watched, however often each was stored', () => {
  const capacities = fc.dictionary(fc.constantFrom('gpu', 'arm', 'lab'), fc.integer({ min: -1, max: 2 }));
  fc.assert(
    fc.property(fc.array(capacities, { minLength: 1 }), (configs) => {
      const observations = configs.map((config, at) => ({
        at: (at + 1) * HOUR,
        limits: limits(config),
        witnessed: true,
        commit: null,
        files: new Map(),
      }));
      const entries = [];
      for (const observation of [...observations, ...observations])
        entries.push(...entriesFrom(observation, entries, []));
      const record = new LimitRecord(entries, ALWAYS);
      configs.forEach((config, at) => {
        const { queues } = record.limitsAt((at + 1.5) * HOUR, limits());
        expect(
          Object.fromEntries([...queues].map(([name, { value, doubt }]) => [name, doubt ?? value])),
        ).toEqual({ ...config });
      });
    }),
    { seed: 1 },
  );
});

it('finds the gaps that a check of every moment would', () => {
  const span = fc.tuple(fc.nat(40), fc.nat(10)).map(([from, length]) => ({ from, to: from + length }));
  fc.assert(
    fc.property(span, fc.array(span), (window, spans) => {
      const has = (some, moment) => some.some(({ from, to }) => from <= moment && moment < to);
      const missed = [...Array(60).keys()].filter((moment) => has([window], moment) && !has(spans, moment));
      const gaps = gapsIn(window, spans);
      expect([missed.every((moment) => has(gaps, moment)), lengthOf(gaps)]).toEqual([true, missed.length]);
    }),
    { seed: 1 },
  );
});
