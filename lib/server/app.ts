import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { Hono } from 'hono';
import { compress } from 'hono/compress';
import { Registry } from 'prom-client';
import { ApiError } from '@/lib/api/api-error';
import { API_PATH, BASE_PATH, decodeOrKeep } from '@/lib/api/paths';
import { lazy } from '@/lib/domain/collections';
import type { Instance } from '@/lib/instance/instance';
import type { Answers } from './answers';
import type { EventStreams, Watch } from './event-streams';
import { metricsOf } from './metrics';
import { openApiDocument } from './openapi';
import type { PageHandler } from './pages';
import { newRouter, rawPath } from './question';
import { acceptsGzip, errorReply, send } from './reply';
import { setSecurityHeaders } from './security-headers';
import { type Watches, watchedQuestions } from './watches';

const MAX_URL_LENGTH = 4096;

interface Parts {
  readonly instance: Instance;
  readonly api: Hono;
  readonly answers: Answers;
  readonly streams: EventStreams;
  readonly watches: Watches;
  readonly pages: PageHandler;
  readonly version: string;
  readonly dev: boolean;
  readonly onFault: (error: unknown) => void;
}

/** Probes and scrapes need not know the base path. */
function pathWithinBerth(request: Request): string {
  const path = rawPath(request);
  return path.startsWith(`${BASE_PATH}/`) ? path.slice(BASE_PATH.length) : path;
}

/** Serves the API, events, health and metrics, and hands the rest to Next.js. */
export function createApp({
  instance,
  api,
  answers,
  streams,
  watches,
  pages,
  version,
  dev,
  onFault,
}: Parts): Hono<{ Bindings: HttpBindings }> {
  const metrics = metricsOf(instance, () => ({
    streams: streams.size,
    watched: watches.size,
    costly: answers.backlog,
  }));
  const openApi = lazy(() => openApiDocument(version));
  const app = new Hono<{ Bindings: HttpBindings }>({ getPath: pathWithinBerth, router: newRouter() }).onError(
    (error, context) => send(context, errorReply(error, onFault)),
  );

  app.use(async ({ env: { incoming, outgoing } }, next) => {
    setSecurityHeaders(incoming, outgoing, dev);
    if (incoming.method !== 'GET' && incoming.method !== 'HEAD') {
      outgoing.setHeader('Allow', 'GET, HEAD');
      throw new ApiError('method-not-allowed', 'Berth is read-only: it answers GET and HEAD.');
    }
    if ((incoming.url?.length ?? 0) > MAX_URL_LENGTH)
      throw new ApiError('query-too-long', `The path and query may be at most ${MAX_URL_LENGTH} characters.`);
    await next();
  });

  // A stream writes to the socket itself, which shows when its client has stopped reading.
  app.get(`${API_PATH}/events`, async (context) => {
    const questions = await watchedQuestions(context.req.queries('watch') ?? []);
    const watch: Watch = { gzip: acceptsGzip(context), start: (stream) => watches.watch(questions, stream) };
    streams.open(context.env.outgoing, questions.length > 0 ? watch : undefined);
    return RESPONSE_ALREADY_SENT;
  });

  for (const path of ['/api/*', '/healthz/*', '/metrics']) {
    app.use(path, compress({ encoding: 'gzip' }), ({ env: { outgoing } }, next) => {
      outgoing.setHeader('Cache-Control', 'no-store').setHeader('Vary', 'Accept-Encoding');
      return next();
    });
  }
  app.get('/healthz', (context) => context.text('ok\n'));
  app.get('/healthz/ready', (context) => instance.whenReady().then(() => context.text('ok\n')));
  app.get('/metrics', async (context) =>
    context.body(await metrics(), 200, { 'Content-Type': Registry.PROMETHEUS_CONTENT_TYPE }),
  );
  app.get(`${API_PATH}/openapi.json`, (context) => context.json(openApi()));
  app.route(API_PATH, api);
  app.get('/api/*', () => {
    throw new ApiError('not-found', `No such route. ${API_PATH}/openapi.json lists them.`);
  });

  app.get('*', async (context) => {
    const { incoming, outgoing } = context.env;
    if (BASE_PATH && incoming.url === '/') return context.redirect(BASE_PATH, 307);
    // Next.js would answer a hand-typed /queues/50% with a bare error.
    const { path } = context.req;
    if (path.includes('%') && decodeOrKeep(path) === path)
      incoming.url = incoming.url?.replace(/^[^?]*/, (own) => own.replaceAll('%', '%25'));
    await pages(incoming, outgoing);
    return RESPONSE_ALREADY_SENT;
  });
  return app;
}
