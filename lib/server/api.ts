import { type Context, Hono } from 'hono';
import { TrieRouter } from 'hono/router/trie-router';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import * as z from 'zod/mini';
import { ApiError, STATUS_OF } from '@/lib/api/api-error';
import { type AnswerOf, ENDPOINTS, type Endpoint, type EndpointName } from '@/lib/api/endpoints';
import { PARAMETERS, type Query, listRequest } from '@/lib/api/parameters';
import { unescapeDots } from '@/lib/api/paths';
import { DEFAULT_SCHEDULE_HOURS } from '@/lib/api/plan';
import type { LineLink } from '@/lib/api/rows';
import { oncePer } from '@/lib/domain/collections';
import { HistoryUnavailable } from '@/lib/history/store-connection';
import type { Instance } from '@/lib/instance/instance';
import type { Snapshot } from '@/lib/instance/snapshot';
import { changesView } from '@/lib/views/changes';
import { clustersView } from '@/lib/views/clusters';
import { configView } from '@/lib/views/config';
import { historyView } from '@/lib/views/history';
import { jobView } from '@/lib/views/job';
import { runningView, waitingView } from '@/lib/views/job-lists';
import { jobLanesView, lineLanesView } from '@/lib/views/lanes';
import { limitView, lineView } from '@/lib/views/line';
import { limitListView, lineListView, queueListView } from '@/lib/views/line-lists';
import { lookupView } from '@/lib/views/lookup';
import { membersView } from '@/lib/views/members';
import { overviewView } from '@/lib/views/overview';
import { recallLimit } from '@/lib/views/parts/recall';
import { pauseView } from '@/lib/views/pause';
import { pullView } from '@/lib/views/pull';
import { replayView } from '@/lib/views/replay';
import { reportView } from '@/lib/views/report';
import { scheduleView } from '@/lib/views/schedule';
import { chosenSizeView, poolNamesView, sizeView } from '@/lib/views/size';
import { statusView } from '@/lib/views/status';
import { suggestionsView } from '@/lib/views/suggestions';
import { whatIfView } from '@/lib/views/what-if';
import { FORECAST_WAIT_MS, VisibleProw } from '@/lib/visibility/visible-prow';
import { type Reply, replyOf, send } from './reply';
import { ReplyTurns } from './reply-turns';

/** The path's parameters. An endpoint has only those that its path names. */
type Names = Readonly<Record<'name' | 'id' | 'org' | 'repo' | 'number', string>>;

type View<Answer> = (prow: VisibleProw, query: Query, names: Names) => Promise<Answer>;

const queue = ({ name }: Names): LineLink => ({ kind: 'queue', name });
const limit = ({ name }: Names): LineLink => ({ kind: 'job', name });

const VIEWS: { readonly [Name in EndpointName]: View<AnswerOf<Name>> } = {
  status: (prow) => statusView(prow),
  overview: (prow, query) => overviewView(prow, listRequest(query), query.omit),
  lines: lineListView,
  queues: (prow, query) => queueListView(prow, listRequest(query)),
  queue: (prow, query, names) => lineView(prow, queue(names), listRequest(query)),
  replay: (prow, { capacity }, names) => replayView(prow, queue(names), capacity),
  whatIf: (prow, { capacity }, names) => whatIfView(prow, queue(names), capacity),
  size: (prow, query, names) => sizeView(prow, queue(names), query),
  schedule: (prow, query, { name }) =>
    scheduleView(prow, name, { ...query, hours: query.hours ?? DEFAULT_SCHEDULE_HOURS }),
  history: (prow, { hours }, names) => historyView(prow, queue(names), hours),
  lanes: (prow, { focus }, names) => lineLanesView(prow, queue(names), focus),
  pause: (prow, { maintenance }, names) => pauseView(prow, queue(names), maintenance),
  members: (prow, query, { name }) => membersView(prow, name, listRequest(query)),
  limits: (prow, query) => limitListView(prow, listRequest(query)),
  limit: (prow, query, { name }) => limitView(prow, name, listRequest(query)),
  limitReplay: (prow, { capacity }, names) => replayView(prow, limit(names), capacity),
  limitWhatIf: (prow, { capacity }, names) => whatIfView(prow, limit(names), capacity),
  limitSize: (prow, query, names) => sizeView(prow, limit(names), query),
  limitHistory: (prow, { hours }, names) => historyView(prow, limit(names), hours),
  limitLanes: (prow, { focus }, names) => lineLanesView(prow, limit(names), focus),
  limitPause: (prow, { maintenance }, names) => pauseView(prow, limit(names), maintenance),
  clusters: (prow, query) => clustersView(prow, listRequest(query)),
  job: (prow, _, { id }) => jobView(prow, id),
  jobLanes: (prow, _, { id }) => jobLanesView(prow, id),
  waiting: (prow, query) => waitingView(prow, listRequest(query)),
  running: (prow, query) => runningView(prow, listRequest(query)),
  pull: (prow, query, pull) => pullView(prow, pull, listRequest(query)),
  changes: changesView,
  report: reportView,
  chosenSize: (prow, query) => chosenSizeView(prow, query, query.as),
  poolNames: (prow, query) => poolNamesView(prow, listRequest(query)),
  config: configView,
  lookup: (prow, { q = '' }) => lookupView(prow, q),
  suggestions: async (prow, { q = '' }) => suggestionsView(prow, q),
};

/** A script takes the status once, so it had better wait for forecasts than come without them. */
const STATUS_WAIT_MS = 20_000;

/** However many browsers ask the same of one snapshot, it is worked out once. */
const repliesOf = oncePer<Snapshot, Map<string, Promise<Reply>>>(() => new Map());
const MOST_REPLIES_KEPT = 50;
/** With this many viewers, a costly answer could be asked for without a break. */
const CROWD = 20;

/** Routes match the path as it was sent, so that an escaped slash or line break stays part of a name. */
export const rawPath = (request: Request): string => new URL(request.url).pathname.replace(/(.)\/$/, '$1');

/** A name may span segments, as some proxies turn its `%2F` back into a slash. */
const honoPath = (path: string): string => path.replace(/\{(\w+)\}/g, ':$1').replace(':name', ':name{.+}');

/** Hono's default router lets such a name swallow the rest of the path. */
export const newRouter = <Handler>(): TrieRouter<Handler> => new TrieRouter();

export function queryParser({
  query: names,
  overrides,
}: Pick<Endpoint, 'query' | 'overrides'>): (context: Context) => Query {
  const schema = z.object(
    Object.fromEntries([...names, 'at' as const].map((name) => [name, overrides[name] ?? PARAMETERS[name]])),
  );
  return ({ req }) => {
    // A form sends its empty fields too, and those ask for nothing.
    const given = Object.entries({ ...req.query(), jobs: req.queries('jobs')?.join() ?? '' }).filter(
      ([, value]) => value.trim() !== '',
    );
    const { data, error } = schema.safeParse(Object.fromEntries(given));
    if (data) return data as Query;
    throw new ApiError('bad-request', `${error.issues[0]?.path.join('.')} ${error.issues[0]?.message}.`);
  };
}

/** Answers with the error's code and message. Any error but an `ApiError` is a fault in Berth. */
export const replyToError =
  (onFault: (error: unknown) => void) =>
  (thrown: Error, context: Context): Response => {
    const error = thrown instanceof HistoryUnavailable ? new ApiError('not-ready', thrown.message) : thrown;
    if (!(error instanceof ApiError)) onFault(error);
    const { code, message } =
      error instanceof ApiError ? error : new ApiError('internal', 'Berth failed. Its log says why.');
    const status = STATUS_OF[code] as ContentfulStatusCode;
    return context.json({ error: { code, message } }, status, status === 503 ? { 'Retry-After': '2' } : {});
  };

/** The JSON API, with a route for each of `ENDPOINTS`. Pages rendered on the server ask it too. */
export function createApi(
  instance: Instance,
  onFault: (error: unknown) => void,
  forecastWaitMs = FORECAST_WAIT_MS,
  viewers: () => number = () => 0,
): Hono {
  const turns = new ReplyTurns<Reply>(() => viewers() >= CROWD);
  const api = new Hono({ getPath: rawPath, router: newRouter() }).onError(replyToError(onFault));
  for (const name of Object.keys(ENDPOINTS) as EndpointName[]) {
    const parseQuery = queryParser(ENDPOINTS[name]);
    const waitMs = Math.max(forecastWaitMs, name === 'status' ? STATUS_WAIT_MS : 0);
    api.get(honoPath(ENDPOINTS[name].path), async (context) => {
      const { at, ...query } = parseQuery(context);
      const parameters = Object.entries<string>(context.req.param());
      const names = Object.fromEntries(parameters.map(([key, value]) => [key, unescapeDots(value)])) as Names;
      const question = JSON.stringify([name, names, query, at]);
      const keyIn = (snapshot: Snapshot): string => `${snapshot.forecasts.version} ${question}`;
      const answer = async (snapshot: Snapshot): Promise<Reply> => {
        const prow = new VisibleProw(snapshot, waitMs);
        if (ENDPOINTS[name].path.startsWith('/limits/')) await recallLimit(prow, names.name);
        return replyOf(await VIEWS[name](prow, query, names));
      };
      const render = async (): Promise<Reply> => {
        const snapshot = await instance.snapshot(at);
        const [replies, key] = [repliesOf(snapshot), keyIn(snapshot)];
        const reply = replies.get(key) ?? answer(snapshot);
        if (replies.size < MOST_REPLIES_KEPT) replies.set(key, reply);
        return reply;
      };
      const current = await instance.snapshot(at);
      const reply = await (repliesOf(current).get(keyIn(current)) ?? turns.take(question, render));
      return send(context, reply);
    });
  }
  return api;
}
