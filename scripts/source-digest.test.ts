import { expect, it } from 'vitest';
import { scratchDir } from '@/e2e/support/berth';
import { sourceDigest } from './source-digest';

const checkout = Object.fromEntries(
  ['app', 'components', 'lib', 'public', 'demo', 'scripts'].map((folder) => [`${folder}/a.ts`, '']),
);
const digestWith = (files = {}, basePath = '') =>
  sourceDigest(scratchDir({ ...checkout, ...files }), basePath);

it.each([
  ['postcss.config.js', true],
  ['tsconfig.json', true],
  ['next.config.js', true],
  ['package-lock.json', true],
  ['.env.production', true],
  ['scripts/a.ts', true],
  ['app/globals.css', true],
  ['lib/a.test.ts', false],
  ['README.md', false],
  ['prowjobs.json', false],
])('a change to %s calls for a build: %s', (file, builds) => {
  expect(digestWith({ [file]: 'changed' }) !== digestWith()).toBe(builds);
});

it('another base path calls for a build', () => expect(digestWith({}, '/berth')).not.toBe(digestWith()));
