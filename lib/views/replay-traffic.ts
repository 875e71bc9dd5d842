import { oncePer } from '@/lib/domain/collections';
import { NO_LIMIT } from '@/lib/domain/limits';
import type { ShownLine } from '@/lib/visibility/shown-line';
import type { Replayer } from '@/lib/visibility/visible-history';
import type { VisibleProw } from '@/lib/visibility/visible-prow';

/** What a line's replay, what-if and size all play, so that they agree. */
export interface LineTraffic extends Pick<
  Replayer,
  'window' | 'capacities' | 'peakRunning' | 'replayAt' | 'asConfigured' | 'fitDoubts'
> {
  readonly record: Omit<Replayer['record'], 'coveredMs'>;
  /** How many of the runs are from before their jobs joined the queue. */
  readonly earlierRuns: number;
}

const SHARE_WORTH_COUNTING = 0.05;

/** Dragging the capacity control asks again and again, so this is kept while the record and the members stay. */
const kept = oncePer<Replayer, { members?: object; traffic?: Promise<LineTraffic> }>(() => ({}));

async function withEarlierRuns(prow: VisibleProw, queue: string, own: Replayer): Promise<LineTraffic> {
  const { earlierRuns, record, replayAt, peakRunning } = await prow.config.plans.trafficWith(
    queue,
    { matches: null, pool: null },
    own.window.to,
  );
  return earlierRuns > 0 && earlierRuns > SHARE_WORTH_COUNTING * own.replayAt(NO_LIMIT).jobs
    ? {
        window: record.window,
        capacities: [],
        asConfigured: null,
        fitDoubts: own.fitDoubts,
        record,
        replayAt,
        peakRunning,
        earlierRuns,
      }
    : { ...own, earlierRuns: 0 };
}

/** The line's own record, unless jobs have joined it so lately that it lacks much of their traffic. */
export async function trafficOf(prow: VisibleProw, line: ShownLine): Promise<LineTraffic> {
  const own = await prow.history.replayerOf(line);
  const queue = line.kind === 'queue' ? line.name : null;
  const members = queue === null ? null : prow.config.plans.membersRevision(queue);
  if (queue === null || members === null) return { ...own, earlierRuns: 0 };
  const entry = kept(own);
  if (entry.members !== members || !entry.traffic) {
    entry.members = members;
    entry.traffic = withEarlierRuns(prow, queue, own);
    // The caller hears of a failure, and the next one tries again.
    entry.traffic.catch(() => delete entry.traffic);
  }
  return entry.traffic;
}
