import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { Context } from 'hono';
import { accepts } from 'hono/accepts';
import { lazy } from '@/lib/domain/collections';

const HEADERS = { 'Content-Type': 'application/json; charset=utf-8' };

/** An answer that many viewers may get. Compressing it for each would cost far more than making it. */
export interface Reply {
  readonly text: string;
  readonly gzipped: () => Promise<Uint8Array<ArrayBuffer>>;
}

export function replyOf(answer: unknown): Reply {
  const text = JSON.stringify(answer);
  return { text, gzipped: lazy(async () => new Uint8Array(await promisify(gzip)(text))) };
}

export async function send(context: Context, { text, gzipped }: Reply): Promise<Response> {
  const encoding = accepts(context, { header: 'Accept-Encoding', supports: ['gzip'], default: 'identity' });
  if (encoding !== 'gzip') return context.body(text, 200, HEADERS);
  return context.body(await gzipped(), 200, { ...HEADERS, 'Content-Encoding': 'gzip' });
}
