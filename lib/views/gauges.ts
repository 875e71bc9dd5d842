import type { Attention, WaitingList } from '@/lib/api/answers';
import type { Context } from '@/lib/api/rows';
import { findProblems } from '@/lib/diagnosis/attention';
import type { ShownQueue } from '@/lib/visibility/shown-line';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { attentionItem } from './parts/attention';
import { contextOf } from './parts/context';
import { countByReason } from './waiting';

/** Each item is a series, and their number must stay bounded. */
const MOST_ATTENTION_ITEMS = 200;

/** What the metrics are read from. It asks for no forecast. */
export interface Gauges extends Context {
  readonly totals: VisibleProw['totals'];
  readonly queues: readonly ShownQueue[];
  readonly reasons: WaitingList['reasons'];
  /** The worst first. */
  readonly attention: readonly Attention[];
  /** Hidden jobs count under the cluster `hidden`. */
  readonly stalledByCluster: readonly { cluster: string; jobs: number }[];
}

export function gaugesView(prow: VisibleProw): Gauges {
  const problems = findProblems(prow);
  return {
    ...contextOf(prow),
    totals: prow.totals,
    queues: prow.queues(),
    reasons: countByReason(prow),
    attention: problems.slice(0, MOST_ATTENTION_ITEMS).map((problem) => attentionItem(prow, problem)),
    stalledByCluster: problems.flatMap((problem) =>
      problem.kind === 'stalled' ? [{ cluster: problem.cluster ?? 'hidden', jobs: problem.jobs.length }] : [],
    ),
  };
}
