import { AsyncLocalStorage } from 'node:async_hooks';
import { readFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Hono } from 'hono';
import type next from 'next';
import { BASE_PATH } from '@/lib/api/paths';
import type { Instance } from '@/lib/instance/instance';
import { offerToPages } from './page-bridge';
import { PageQueue } from './page-queue';

export type PageHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

export interface PagesLocation {
  /** The built pages with their own copy of Next.js or, for `dev`, the checkout. */
  readonly dir: string;
  /** Compiles pages on demand, and reloads them as they change. */
  readonly dev: boolean;
}

/**
 * A standalone build cannot load next.config.js, and Next.js has no public way to hand it the config instead.
 * Its own standalone server sets this variable, and pages.test.ts fails when that changes.
 */
export const STANDALONE_CONFIG_VARIABLE = '__NEXT_PRIVATE_STANDALONE_CONFIG';

function setBuiltConfig(dir: string): void {
  const manifest = readFileSync(join(dir, '.next/required-server-files.json'), 'utf8');
  const { config } = JSON.parse(manifest) as { config: object };
  Object.assign(process.env, {
    NODE_ENV: 'production',
    [STANDALONE_CONFIG_VARIABLE]: JSON.stringify(config),
  });
}

export async function startPages(
  instance: Instance,
  api: Hono,
  { dir, dev }: PagesLocation,
): Promise<PageHandler> {
  const rendering = new AsyncLocalStorage<ServerResponse>();
  const queue = new PageQueue();
  const setStatus = (status: number): void => {
    const response = rendering.getStore();
    // A failure status would turn a move within the app into a full page load.
    if (response && !response.headersSent && !response.req.headers.rsc) response.statusCode = status;
  };
  offerToPages({
    identity: () => instance.identity(),
    setStatus,
    isCrowded: () => queue.isLong,
    answer: async (target) => {
      const gone = new AbortController();
      rendering.getStore()?.once('close', () => gone.abort());
      const reply = await api.request(target, { signal: gone.signal });
      const retryAfter = reply.headers.get('Retry-After');
      if (retryAfter && !rendering.getStore()?.headersSent)
        rendering.getStore()?.setHeader('Retry-After', retryAfter);
      if (!reply.ok) setStatus(reply.status);
      return { status: reply.status, body: await reply.json() };
    },
  });

  if (!dev) setBuiltConfig(dir);
  const createApp = createRequire(join(dir, 'package.json'))('next') as typeof next;
  const app = createApp({ dir, dev, quiet: !dev });
  await app.prepare();
  const handle = app.getRequestHandler();
  return (request, response) => {
    const render = (): Promise<void> => rendering.run(response, () => handle(request, response));
    const isFile = request.url?.startsWith(`${BASE_PATH}/_next/`);
    return dev || isFile ? render() : queue.run(response, render);
  };
}
