import type { History, Usage } from '@/lib/api/history';
import type { LineLink } from '@/lib/api/rows';
import { groupBy } from '@/lib/domain/collections';
import { HOUR, toTimestamp } from '@/lib/domain/time';
import type { ShownUsage } from '@/lib/visibility/visible-history';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { contextOf } from './parts/context';
import { jobRef } from './parts/job-rows';
import { aboutLine, findLine } from './parts/find-line';
import { recordCaveats } from './parts/record-caveats';
import { rounded, spreadInSeconds, windowInTimestamps } from './parts/units';

const BUCKETS = 96;
const MOST_HOLDS = 600;
const MOST_USERS = 10;

const slotHours = (usage: readonly ShownUsage[]): number =>
  rounded(usage.reduce((sum, { heldMs }) => sum + heldMs, 0) / HOUR);

const runsIn = (usage: readonly ShownUsage[]): number => usage.reduce((sum, { runs }) => sum + runs, 0);

function usageBy(all: readonly ShownUsage[], nameOf: (usage: ShownUsage) => string): Usage[] {
  const groups = groupBy(all, (usage) =>
    usage.name === null ? 'hidden' : `${usage.rehearsal} ${nameOf(usage)}`,
  );
  return [...groups.values()]
    .map((group) => {
      const first = group[0] as ShownUsage;
      const name = first.name === null ? null : nameOf(first);
      return { name, rehearsal: first.rehearsal, runs: runsIn(group), slotHours: slotHours(group) };
    })
    .sort((a, b) => b.slotHours - a.slotHours || ((a.name ?? '') < (b.name ?? '') ? -1 : 1))
    .slice(0, MOST_USERS);
}

export async function historyView(prow: VisibleProw, ref: LineLink, hours?: number): Promise<History> {
  const line = findLine(prow, ref);
  const history = await prow.history.of(
    line,
    hours === undefined ? Infinity : hours * HOUR,
    BUCKETS,
    MOST_HOLDS,
  );
  const { holds, usage, record } = history;
  return {
    ...contextOf(prow),
    ...aboutLine(ref),
    capacity: line.capacity,
    window: windowInTimestamps(history.window),
    gaps: record.gaps.map(windowInTimestamps),
    caveats: recordCaveats(prow, record),
    capacities: history.capacities.map((step) => ({ ...step, ...windowInTimestamps(step) })),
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
    holds: holds.map(({ job, lane, from: start, to: end }) => ({
      ...jobRef(job),
      state: job.state,
      rehearsal: job.visible && job.rehearsal,
      lane,
      from: toTimestamp(start),
      to: toTimestamp(end),
    })),
    holdsTotal: runsIn(usage),
    slotHours: slotHours(usage),
    byJob: usageBy(usage, ({ name }) => name as string),
    byRepo: usageBy(usage, ({ repo }) => repo ?? 'no repository'),
  };
}
