import type { ShownPod } from '@/lib/visibility/visible-pods';
import type { ShownPoolUse } from '@/lib/visibility/visible-pools';
import type { ShownJob } from '@/lib/visibility/shown-job';
import type { ShownLine, NamedLine } from '@/lib/visibility/shown-line';
import type { Overrun, ShownVerdict } from '@/lib/visibility/visible-prow';
import type { Holder } from './slot-holders';

/** The waiting that a problem causes. */
export interface Harm {
  readonly jobs: number;
  /** How long those jobs have waited, added up. */
  readonly waitedMs: number;
}

interface Common {
  /** Stays the same while the problem lasts. */
  readonly key: string;
  readonly severity: 'error' | 'warning' | 'info';
  readonly harm: Harm;
  /** When it began, or at least when its first victim began to wait. */
  readonly since: number | null;
  /** The lines that suffer from it. */
  readonly lines: readonly ShownLine[];
  /** The jobs to look at. */
  readonly jobs: readonly ShownJob[];
}

/** Null for hidden jobs, whose cluster is not told. */
type OnCluster = { readonly cluster: string | null };

/** How many of a line's slots some jobs hold. */
export interface HeldSlots {
  readonly line: ShownLine;
  readonly slots: number;
}

/** Something that needs attention. Pages, the terminal and metrics all read one list of these. */
export type Problem = Common &
  (
    | { readonly kind: 'queue-paused'; readonly line: NamedLine }
    | { readonly kind: 'over-capacity'; readonly line: ShownLine }
    | { readonly kind: 'queue-undefined'; readonly line: NamedLine; readonly rehearsalsOnly: boolean }
    | { readonly kind: 'idle-slots'; readonly line: NamedLine; readonly stuck: readonly ShownVerdict[] }
    | { readonly kind: 'long-wait'; readonly line: ShownLine; readonly usualMs: number | null }
    | ({ readonly kind: 'stalled' } & OnCluster)
    | ({ readonly kind: 'overdue'; readonly overrun: Overrun } & OnCluster)
    | { readonly kind: 'abandoned' | 'not-scheduled' }
    | { readonly kind: 'plank-down' }
    | ({
        readonly kind: 'stuck-pods';
        readonly pod: ShownPod;
        readonly held: readonly HeldSlots[];
      } & OnCluster)
    | { readonly kind: 'cluster-unreachable'; readonly cluster: string; readonly error: string | null }
    | {
        readonly kind: 'pool-exhausted';
        readonly line: NamedLine;
        readonly type: string;
        readonly use: ShownPoolUse;
      }
    | { readonly kind: 'global-limit'; readonly holders: readonly Holder[]; readonly dominant: Holder | null }
  );

/** The harm to all who wait in some lines, and to some more jobs. */
export function harmTo(lines: readonly ShownLine[], jobs: readonly ShownJob[], now: number): Harm {
  const waits = [
    ...lines.map(({ waitingCount, meanWaitingSince }) => [waitingCount, meanWaitingSince ?? now] as const),
    ...jobs.map(({ createdAt }) => [1, createdAt] as const),
  ];
  return {
    jobs: waits.reduce((sum, [count]) => sum + count, 0),
    waitedMs: waits.reduce((sum, [count, since]) => sum + count * Math.max(0, now - since), 0),
  };
}
