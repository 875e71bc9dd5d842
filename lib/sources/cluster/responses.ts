import { z } from 'zod';
import { SECOND } from '@/lib/domain/time';
import type { Chunks } from '../chunks';
import { StatusError } from '../http/errors';
import { ProtocolError } from './errors';

const MIB = 1024 * 1024;
/** Kubernetes stores no object above a few MiB, and a page of ProwJobs is about 2 MiB. */
const MAX_EVENT_BYTES = 16 * MIB;
const MAX_PAGE_BYTES = 256 * MIB;
const NEWLINE = 0x0a;

export interface KubeObject {
  readonly metadata: {
    readonly name?: string;
    readonly namespace?: string;
    readonly resourceVersion?: string;
  };
}

// Objects pass by reference: each reader checks the few fields that it keeps.
const kubeObject = z.custom<KubeObject>((value) => Boolean((value as Partial<KubeObject> | null)?.metadata));

const pageSchema = z.object({
  metadata: z.object({ resourceVersion: z.string().min(1), continue: z.string().optional() }),
  items: z.array(kubeObject).nullable(),
});
const changeSchema = z.object({
  type: z.enum(['ADDED', 'MODIFIED', 'DELETED', 'BOOKMARK']),
  object: kubeObject,
});
const errorSchema = z.object({
  type: z.literal('ERROR'),
  object: z.object({
    code: z.number(),
    details: z.object({ retryAfterSeconds: z.number().optional() }).nullish(),
  }),
});
const eventSchema = z.discriminatedUnion('type', [changeSchema, errorSchema]);

export type Page = z.infer<typeof pageSchema>;
export type WatchEvent = z.infer<typeof changeSchema>;

async function readText(body: Chunks, limit: number): Promise<string> {
  const whole = new BoundedBuffer(limit);
  for await (const chunk of body) whole.add(chunk);
  return whole.take();
}

export const readPage = async (body: Chunks): Promise<Page> =>
  parse(pageSchema, await readText(body, MAX_PAGE_BYTES), 'a Kubernetes list');

export const readObject = async (body: Chunks): Promise<KubeObject> =>
  parse(kubeObject, await readText(body, MAX_EVENT_BYTES), 'a Kubernetes object');

/** Calls back for each whole event. An `ERROR` event, which is how a watch says 410, is thrown. */
export async function readEvents(body: Chunks, onEvent: (event: WatchEvent) => void): Promise<void> {
  const line = new BoundedBuffer(MAX_EVENT_BYTES);
  const finishLine = (): void => {
    const text = line.take();
    if (text.trim() === '') return;
    const event = parse(eventSchema, text, 'a whole watch event');
    if (event.type !== 'ERROR') return onEvent(event);
    throw new StatusError(event.object.code, (event.object.details?.retryAfterSeconds ?? 0) * SECOND);
  };
  for await (const chunk of body) {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) !== -1; start = end + 1) {
      line.add(chunk.subarray(start, end));
      finishLine();
    }
    line.add(chunk.subarray(start));
  }
  finishLine();
}

function parse<Value>(schema: z.ZodType<Value>, text: string, expected: string): Value {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    throw new ProtocolError(`the answer is not ${expected}`);
  }
}

/** Bytes that are decoded only once complete, so that a character may span two chunks. */
class BoundedBuffer {
  private chunks: Buffer[] = [];
  private size = 0;

  constructor(private readonly limit: number) {}

  add(chunk: Buffer): void {
    this.size += chunk.length;
    if (this.size > this.limit) throw new ProtocolError(`one answer is larger than ${this.limit / MIB} MiB`);
    this.chunks.push(chunk);
  }

  take(): string {
    const text = Buffer.concat(this.chunks).toString();
    this.chunks = [];
    this.size = 0;
    return text;
  }
}
