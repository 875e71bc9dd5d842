import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratchDir } from '@/e2e/support/berth';
import { InputError } from '@/lib/domain/input-error';
import { deckAddress } from './address';

const DECK = 'https://prow.example.org';
const tokenFile = (content) => join(scratchDir({ token: content }), 'token');

it.each([
  [` ${DECK}/ `, DECK],
  [`${DECK}/?job=unit#top`, DECK],
  [`${DECK}/prowjobs.js?var=allBuilds`, DECK],
  [`${DECK}:8443/ci/config`, `${DECK}:8443/ci`],
  ['https://user:secret@prow.example.org/ci//', `${DECK}/ci`],
])('takes %s for %s', (text, base) => expect(deckAddress(text).base).toBe(base));

it.each(['', 'prow.example.org', 'ftp://prow.example.org', 'user:secret@prow.example.org'])(
  'refuses the address "%s" without repeating it',
  (text) => {
    expect(() => deckAddress(text)).toThrow(
      new InputError(`Deck's address must be an http or https URL, such as ${DECK}.`),
    );
  },
);

it('sends a login in the URL as basic authentication', () => {
  expect(deckAddress('https://me:p%40ss@prow.example.org').authorization()).toBe(`Basic ${btoa('me:p@ss')}`);
});

it.each([['abc\n'], ['\uFEFFabc\r\n'], [Buffer.from('\uFEFFabc\r\n', 'utf16le')]])(
  'reads the token from %j',
  (content) => expect(deckAddress(DECK, tokenFile(content)).authorization()).toBe('Bearer abc'),
);

it.each([
  ['no such file or directory', () => join(scratchDir(), 'absent')],
  [
    'it is neither UTF-8 text nor UTF-16 with a byte order mark',
    () => tokenFile(Buffer.from('abc', 'utf16le')),
  ],
  ['it is empty', () => tokenFile('\n')],
  ['it must hold one token and nothing else', () => tokenFile('secret\nsecret\n')],
])('refuses a token file: %s', (cause, pathOf) => {
  const path = pathOf();
  expect(() => deckAddress(DECK, path)).toThrow(
    new InputError(`Cannot use the token file ${path}: ${cause}.`),
  );
});
