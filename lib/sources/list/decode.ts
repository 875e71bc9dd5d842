import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '@/lib/domain/input-error';
import { type Chunks, gunzip, peek } from '../chunks';
import { formatBytes, tooLarge } from './limits';

/** Turns a stream that may be gzipped, and may have a byte order mark, into plain UTF-8. */
export async function* decode(input: Chunks, maxBytes: number): AsyncGenerator<Buffer> {
  const [magic, stored] = await peek(
    capped(input, maxBytes, () => tooLarge(maxBytes)),
    2,
  );
  const inflatesTooFar = (): InputError =>
    new InputError(`it decompresses to more than the limit of ${formatBytes(maxBytes)}`);
  const gzipped = magic[0] === 0x1f && magic[1] === 0x8b;
  const [head, plain] = await peek(gzipped ? capped(gunzip(stored), maxBytes, inflatesTooFar) : stored, 3);
  const encoding = getBOMEncoding(head);
  yield* encoding === null ? plain : transcode(plain, encoding);
}

async function* capped(input: Chunks, maxBytes: number, refusal: () => InputError): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of input) {
    size += chunk.length;
    if (size > maxBytes) throw refusal();
    yield chunk;
  }
}

/** TextDecoder also drops the byte order mark. */
async function* transcode(input: Chunks, encoding: string): AsyncGenerator<Buffer> {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of input) yield Buffer.from(decoder.decode(chunk, { stream: true }));
  yield Buffer.from(decoder.decode());
}
