import { expect, it } from 'vitest';
import { stepsOf } from './plan-text';

it.each([
  [false, 'Set the capacity'],
  [true, 'Set the capacity, then run make update'],
])('asks to regenerate the jobs only where a limit is set in a ci-operator test (%s)', (isTest, title) =>
  expect(stepsOf([{ step: 'capacity', isTest }])).toMatchObject([{ title }]),
);
