import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readEvents, readPage, type WatchEvent } from './responses';

const body = (...chunks: (string | Buffer)[]) => Readable.from(chunks.map((chunk) => Buffer.from(chunk)));

it('reads the same events wherever the stream is cut into chunks', async () => {
  const names = fc.array(fc.string({ unit: 'grapheme' }));
  const property = fc.asyncProperty(names, fc.array(fc.nat(600)), async (names, cuts) => {
    const sent = names.map((name) => ({ type: 'ADDED', object: { metadata: { name } } }));
    const bytes = Buffer.from(sent.map((event) => `${JSON.stringify(event)}\n`).join(''));
    const edges = [0, ...cuts.sort((a, b) => a - b)];
    const read: WatchEvent[] = [];
    await readEvents(body(...edges.map((edge, index) => bytes.subarray(edge, edges[index + 1]))), (event) =>
      read.push(event),
    );
    expect(read).toEqual(sent);
  });
  await fc.assert(property, { seed: 1 });
});

it("throws an ERROR event's status, with the wait that it asks for", async () => {
  const event = { type: 'ERROR', object: { code: 429, details: { retryAfterSeconds: 3 } } };
  await expect(readEvents(body(JSON.stringify(event)), () => {})).rejects.toMatchObject({
    status: 429,
    retryAfterMs: 3000,
  });
});

it('refuses an event that never ends', async () => {
  const megabyte = Buffer.alloc(1024 * 1024, 'x');
  await expect(readEvents(Readable.from(Array(17).fill(megabyte)), () => {})).rejects.toThrow(
    'larger than 16 MiB',
  );
});

it.each(['', '{}', '<html>secret', '{"metadata":{"resourceVersion":"1"}}', '{"items":[{"secret'])(
  'takes %j for an error, not for an empty cluster',
  async (text) => {
    await expect(readPage(body(text))).rejects.toMatchObject({
      message: 'the answer is not a Kubernetes list',
    });
  },
);
