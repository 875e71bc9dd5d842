import type { History, Usage } from '@/lib/api/history';
import type { LineLink } from '@/lib/api/rows';
import { groupBy } from '@/lib/domain/collections';
import { HOUR, toTimestamp } from '@/lib/domain/time';
import type { VisibleJob } from '@/lib/visibility/shown-job';
import type { ShownHold } from '@/lib/visibility/visible-history';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { contextOf } from './parts/context';
import { jobRef, repoOf } from './parts/job-rows';
import { aboutLine, findLine } from './parts/find-line';
import { rounded, spreadInSeconds } from './parts/units';

const BUCKETS = 96;
const MOST_HOLDS = 600;
const MOST_USERS = 10;

const slotHours = (holds: readonly ShownHold[]): number =>
  rounded(holds.reduce((sum, { from, to }) => sum + to - from, 0) / HOUR);

function usage(holds: readonly ShownHold[], nameOf: (job: VisibleJob) => string): Usage[] {
  const groups = groupBy(holds, ({ job }) => (job.visible ? `${job.rehearsal} ${nameOf(job)}` : 'hidden'));
  return [...groups.values()]
    .map((group) => {
      const { job } = group[0] as ShownHold;
      const name = job.visible ? nameOf(job) : null;
      return {
        name,
        rehearsal: job.visible && job.rehearsal,
        runs: group.length,
        slotHours: slotHours(group),
      };
    })
    .sort((a, b) => b.slotHours - a.slotHours)
    .slice(0, MOST_USERS);
}

export async function historyView(prow: VisibleProw, ref: LineLink, hours?: number): Promise<History> {
  const line = findLine(prow, ref);
  const whole = await prow.history.window(line);
  const { to } = whole;
  const from = hours === undefined ? whole.from : Math.max(whole.from, to - hours * HOUR);
  const history = await prow.history.of(line, { from, to }, BUCKETS);
  const { holds } = history;
  return {
    ...contextOf(prow),
    ...aboutLine(ref),
    capacity: line.capacity,
    window: { from: toTimestamp(from), to: toTimestamp(to) },
    series: history.series.map(({ time, running, waiting }) => ({
      time: toTimestamp(time),
      running,
      waiting,
    })),
    started: history.started,
    abortedWaiting: history.abortedWaiting,
    utilisation: history.utilisation === null ? null : rounded(history.utilisation),
    waitSeconds: spreadInSeconds(history.waitMs),
    runSeconds: spreadInSeconds(history.runMs),
    holds: holds.slice(-MOST_HOLDS).map(({ job, lane, from: start, to: end }) => ({
      ...jobRef(job),
      state: job.state,
      rehearsal: job.visible && job.rehearsal,
      lane,
      from: toTimestamp(start),
      to: toTimestamp(end),
    })),
    holdsTotal: holds.length,
    slotHours: slotHours(holds),
    byJob: usage(holds, (job) => job.name),
    byRepo: usage(holds, (job) => repoOf(job) ?? 'no repository'),
  };
}
