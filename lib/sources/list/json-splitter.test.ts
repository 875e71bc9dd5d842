import fc from 'fast-check';
import { expect, it } from 'vitest';
import { InputError } from '@/lib/domain/input-error';
import { JsonSplitter } from './json-splitter';

/** Splits the text in chunks of the given sizes, and puts the documents together again. */
function reassemble(text, sizes) {
  const documents = [];
  let items = [];
  const splitter = new JsonSplitter({
    item: (value) => items.push(value),
    document(value) {
      (Array.isArray(value) ? value : value.items)?.push?.(...items);
      documents.push(value);
      items = [];
    },
  });
  const bytes = Buffer.from(text);
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    splitter.write(bytes.subarray(at, (at += sizes[turn % sizes.length])));
  }
  splitter.end();
  return documents;
}

const awkward = fc.string({ unit: fc.constantFrom(...'"\\[]{},: é🚢\n', '"items":[') });
const value = fc.oneof(fc.jsonValue({ maxDepth: 3 }), awkward, fc.dictionary(awkward, fc.array(awkward)));
/** Elements that open alike, as ProwJobs do, and may hold that same opening further in. */
const opensAlike = (inside) => ({ metadata: { inside } });
const alike = fc.array(fc.oneof(value, fc.array(value.map(opensAlike), { maxLength: 3 })).map(opensAlike), {
  maxLength: 6,
});
const document = fc.oneof(
  fc.array(value),
  alike,
  fc.record({ before: alike, items: alike, after: alike }),
  fc.record({ before: value, items: fc.array(value), after: value }),
  fc.dictionary(awkward, value),
);
const text = fc.tuple(document, fc.nat(2)).map(([value, indent]) => JSON.stringify(value, null, indent));
const sizes = fc.array(fc.oneof(fc.nat(40), fc.nat(4000)), { maxLength: 5 }).map((rest) => [1, ...rest]);

it('equals JSON.parse however the bytes are cut', () => {
  fc.assert(
    fc.property(text, sizes, (text, sizes) => {
      expect(reassemble(text, sizes)).toEqual([JSON.parse(text)]);
    }),
    { seed: 2, numRuns: 1000 },
  );
});

it('refuses a damaged list exactly when JSON.parse does', () => {
  const edit = fc.tuple(fc.nat(), fc.nat(1), fc.constantFrom('', ...'"\\[]{},:1 '));
  fc.assert(
    fc.property(
      fc.oneof(fc.array(value, { maxLength: 3 }), alike),
      edit,
      sizes,
      (items, [place, cut, junk], sizes) => {
        const whole = [...JSON.stringify({ items })];
        whole.splice(9 + (place % (whole.length - 9)), cut, junk);
        const text = whole.join('');
        let parsed;
        try {
          parsed = JSON.parse(text);
        } catch {
          return void expect(() => reassemble(text, sizes)).toThrow(InputError);
        }
        expect(reassemble(text, sizes)).toEqual([parsed]);
      },
    ),
    { seed: 3, numRuns: 2000 },
  );
});

it('names the damaged item among others that open alike', () => {
  const items = [1, 2, 3, 'oops', 5].map((inside) => `{"metadata":{"inside":${inside}}}`);
  expect(() => reassemble(`[${items.join(',')}]`, [1000])).toThrow('it is not valid JSON in item 4');
});

it('keeps apart lists that follow one another', () => {
  const lists = [[1, 2, 3].map(opensAlike), [4, 5, 6].map(opensAlike)];
  expect(reassemble(lists.map((list) => JSON.stringify(list)).join(''), [1000])).toEqual(lists);
});
