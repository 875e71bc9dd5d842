import { Readable, pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { InputError } from '@/lib/domain/input-error';

export type Chunks = AsyncIterable<Buffer>;

const GUNZIP_CHUNK_BYTES = 256 * 1024;

/** The first `length` bytes or more, unless the stream is shorter, and the whole stream again. */
export async function peek(input: Chunks, length: number): Promise<[Buffer, Chunks]> {
  const iterator = input[Symbol.asyncIterator]();
  const chunks: Buffer[] = [];
  for (let size = 0; size < length;) {
    const next = await iterator.next();
    if (next.done) break;
    chunks.push(next.value);
    size += next.value.length;
  }
  const head = Buffer.concat(chunks);
  async function* whole(): AsyncGenerator<Buffer> {
    try {
      yield head;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return [head, whole()];
}

/** Throws an InputError whose message is a clause, such as "its gzip data is corrupt". */
export async function* gunzip(input: Chunks): AsyncGenerator<Buffer> {
  const inflater = createGunzip({ chunkSize: GUNZIP_CHUNK_BYTES });
  try {
    // A failure of either stream also ends the iteration, which is where it is handled.
    yield* pipeline(Readable.from(input, { objectMode: false }), inflater, () => {});
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'Z_BUF_ERROR') throw new InputError('it is truncated: the gzip data ends early');
    throw code?.startsWith('Z_') ? new InputError('its gzip data is corrupt') : error;
  }
}
