import { type AnswerOf, ENDPOINTS, type EndpointName, type PathNames } from '@/lib/api/endpoints';
import { type Query, listRequest } from '@/lib/api/parameters';
import { DEFAULT_SCHEDULE_HOURS } from '@/lib/api/plan';
import { lastDayOf } from '@/lib/api/report-text';
import { ALL_ROWS } from '@/lib/api/reports';
import type { LineLink } from '@/lib/api/rows';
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
import { reportCsv } from '@/lib/views/report-csv';
import { scheduleView } from '@/lib/views/schedule';
import { chosenSizeView, poolNamesView, sizeView } from '@/lib/views/size';
import { statusView } from '@/lib/views/status';
import { suggestionsView } from '@/lib/views/suggestions';
import { whatIfView } from '@/lib/views/what-if';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import type { Question } from './question';
import { type Reply, jsonReply } from './reply';

type View<Answer> = (prow: VisibleProw, query: Query, names: PathNames) => Promise<Answer>;

const queue = ({ name }: PathNames): LineLink => ({ kind: 'queue', name });
const limit = ({ name }: PathNames): LineLink => ({ kind: 'job', name });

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

/** Every row of a report, as a CSV file to save. */
async function reportFile(prow: VisibleProw, query: Query): Promise<Reply> {
  const report = await reportView(prow, { ...query, limit: ALL_ROWS, offset: 0 });
  const name = `berth-by-${report.by}-${report.from.slice(0, 10)}-to-${lastDayOf(report)}.csv`;
  const headers = {
    'Content-Type': 'text/csv; charset=utf-8',
    'Content-Disposition': `attachment; filename="${name}"`,
  };
  return { status: 200, headers, body: new TextEncoder().encode(reportCsv(report)) };
}

/** Answers a question on whichever thread this is. */
export async function answer(prow: VisibleProw, { route, names, query }: Question): Promise<Reply> {
  if (route === 'reportCsv') return reportFile(prow, query);
  if (ENDPOINTS[route].path.startsWith('/limits/')) await recallLimit(prow, names.name);
  return jsonReply(await VIEWS[route](prow, query, names));
}
