import type { LimitDetail, LineDetail } from '@/lib/api/answers';
import type { ListRequest } from '@/lib/api/parameters';
import type { LineLink, NoForecast, QueueRow } from '@/lib/api/rows';
import { problemsOfLine } from '@/lib/diagnosis/attention';
import type { ShownJob } from '@/lib/visibility/shown-job';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { attentionItem } from './parts/attention';
import { contextOf } from './parts/context';
import { aboutLine, findLine } from './parts/find-line';
import { forecastFields } from './parts/forecast-fields';
import { jobRows } from './parts/job-rows';
import { lineRows } from './parts/line-rows';
import { jobPage } from './parts/paging';
import { nameFor } from './parts/sentences';
import { maybeTimestamp } from './parts/units';

const MOST_HOLDERS = 200;

/** Why a whole line has no time: the first of its jobs that has none. */
function firstUnknown(
  prow: VisibleProw,
  jobs: readonly ShownJob[],
  field: 'noForecast' | 'noFinish',
): NoForecast | null {
  for (const job of jobs) {
    const why = forecastFields(prow, job)[field];
    if (!why || (why.code === 'not-queued' && field === 'noForecast')) continue;
    const aboutJob = ![
      'queue-paused',
      'queue-undefined',
      'global-limit',
      'stale',
      'plank-down',
      'pending',
    ].includes(why.code);
    return aboutJob ? { ...why, message: `There is no forecast for ${nameFor(job)}. ${why.message}` } : why;
  }
  return null;
}

export async function lineView(prow: VisibleProw, ref: LineLink, request: ListRequest): Promise<LineDetail> {
  const line = findLine(prow, ref);
  const { queue } = aboutLine(ref);
  const row = (await lineRows(prow, [line]))[0] as QueueRow;
  const [running, waiting] = [line.running(), line.waiting()];
  // The runs of a job can sit in several queues, whose forecasts are kept apart from that of the job's own line.
  if (queue === null) await prow.forecasts.load([...running, ...waiting]);
  return {
    ...contextOf(prow),
    ...row,
    ...(await jobPage(prow, waiting, request)),
    holders: await jobRows(prow, running.slice(0, MOST_HOLDERS)),
    noEmptyBy: row.emptyBy ? null : firstUnknown(prow, waiting, 'noForecast'),
    noIdleBy: row.idleBy ? null : firstUnknown(prow, running, 'noFinish'),
    noAllEndedBy:
      row.allEndedBy || queue !== null ? null : firstUnknown(prow, [...running, ...waiting], 'noFinish'),
    lastStartedAt: maybeTimestamp(prow.history.recordOf(line).lastStartedAt),
    comment: queue === null ? null : prow.config.commentOn(queue),
    pools: queue === null ? [] : prow.config.poolsOf(queue),
    attention: problemsOfLine(prow, line).map((problem) => attentionItem(prow, problem)),
  };
}

/** In a paged answer `limit` is the size of a page, so the job's own limit is `maxConcurrency` here. */
export async function limitView(prow: VisibleProw, name: string, request: ListRequest): Promise<LimitDetail> {
  const detail = await lineView(prow, { kind: 'job', name }, request);
  return { ...detail, job: name, maxConcurrency: Math.max(0, detail.capacity ?? 0) };
}
