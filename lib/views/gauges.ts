import type { Attention, WaitingList } from '@/lib/api/answers';
import type { Context } from '@/lib/api/rows';
import { findProblems } from '@/lib/diagnosis/attention';
import { oldestHeldBack } from '@/lib/diagnosis/line-problems';
import type { NamedLine, ShownLine } from '@/lib/visibility/shown-line';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { attentionItem } from './parts/attention';
import { contextOf } from './parts/context';
import { countByReason } from './job-lists';
import { type LiveGauges, liveGauges } from './live-gauges';

// Each item is a series, and their number must stay bounded.
const MOST_ATTENTION_ITEMS = 200;
const MOST_LIMITS = 100;

/** Stands for the names of all hidden jobs. No job can be called this. */
const HIDDEN_JOB = '(hidden)';

export interface LimitGauge {
  readonly job: string;
  readonly line: ShownLine;
  /** Of the runs that this limit itself holds back. */
  readonly oldestWaitingSince: number | null;
}

/** What the metrics are read from. It asks for no forecast. */
export interface Gauges extends Context {
  readonly totals: VisibleProw['totals'];
  readonly queues: readonly NamedLine[];
  /** Those with the longest waits, and of the hidden ones only the worst. */
  readonly limits: readonly LimitGauge[];
  readonly limitsTotal: number;
  readonly reasons: WaitingList['reasons'];
  /** The worst first. */
  readonly attention: readonly Attention[];
  /** Hidden jobs count under the cluster `hidden`. */
  readonly stalledByCluster: readonly { cluster: string; jobs: number }[];
  readonly live: LiveGauges;
}

function worstLimits(prow: VisibleProw, lines: readonly ShownLine[]): LimitGauge[] {
  const since = ({ oldestWaitingSince }: LimitGauge): number => oldestWaitingSince ?? prow.now;
  const gauges = lines
    .map((line) => ({
      job: line.name ?? HIDDEN_JOB,
      line,
      oldestWaitingSince: oldestHeldBack(prow, line)?.createdAt ?? null,
    }))
    .sort((a, b) => since(a) - since(b) || b.line.runningCount - a.line.runningCount);
  const worstHidden = gauges.find(({ job }) => job === HIDDEN_JOB);
  return gauges.filter((gauge) => gauge.job !== HIDDEN_JOB || gauge === worstHidden).slice(0, MOST_LIMITS);
}

export function gaugesView(prow: VisibleProw): Gauges {
  const problems = findProblems(prow);
  const limits = prow.jobLimits();
  return {
    ...contextOf(prow),
    totals: prow.totals,
    queues: prow.queues(),
    limits: worstLimits(prow, limits),
    limitsTotal: limits.length,
    reasons: countByReason(prow),
    live: liveGauges(prow),
    attention: problems.slice(0, MOST_ATTENTION_ITEMS).map((problem) => ({
      ...attentionItem(prow, problem),
      job: 'line' in problem && problem.line.kind === 'job' ? (problem.line.name ?? HIDDEN_JOB) : null,
    })),
    stalledByCluster: problems.flatMap((problem) =>
      problem.kind === 'stalled' ? [{ cluster: problem.cluster ?? 'hidden', jobs: problem.jobs.length }] : [],
    ),
  };
}
