import fc from 'fast-check';
import { expect, it } from 'vitest';
import { bareUrl, codeSpan, plainSentence } from './chat-text';

it.each([
  ['It is 2nd in line (1 running of 1), since 11:05.', 'It is 2nd in line (1 running of 1), since 11:05.'],
  ['Held by e2e_gpu_test, then "*x*".', 'Held by `e2e_gpu_test`, then "`*x*`".'],
  [
    'Ask @here or <!channel> about #12 :tada: GH-7',
    'Ask `@here` or `<!channel>` about `#12` `:tada`: `GH-7`',
  ],
  [
    'See www.example.org or [this](https://example.org)',
    'See `www.example.org` or `[this](https://example.org`)',
  ],
  ['a`b\n# c', "`a'b` `#` c"],
])('keeps %j as text', (sentence, expected) => {
  expect(plainSentence(sentence)).toBe(expected);
});

it('leaves no markup outside a code span, whatever the text', () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab1 ()".,:@#*_~`<>[]\\&$|!\n') });
  fc.assert(
    fc.property(text, (sentence) => {
      for (const written of [plainSentence(sentence), codeSpan(sentence)])
        expect(written.replace(/`[^`\n]+`/g, '')).not.toMatch(/[@#*_~`<>[\]\\&$|!\n]/);
    }),
  );
});

it('encodes what would break out of an automatic link', () => {
  expect(bareUrl('https://example.org/a_b/[x](y)@z_')).toBe('https://example.org/a_b/%5Bx%5D%28y%29%40z%5F');
});
