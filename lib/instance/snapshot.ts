import type { Admission } from '@/lib/admission/admit';
import type { CheckState } from '@/lib/check/report';
import type { ConfigState } from '@/lib/domain/feed';
import type { Job } from '@/lib/domain/job';
import type { JobFinder } from '@/lib/domain/job-index';
import type { SourceKind, SourceStatus } from '@/lib/domain/job-source';
import type { Place, ProwConfig } from '@/lib/domain/prow-config';
import type { Audience } from '@/lib/domain/visibility';
import type { FinishedRuns, RunHistory } from '@/lib/forecast/run-times';
import type { History } from '@/lib/history/history';
import type { StoreStatus } from '@/lib/history/store-connection';
import type { ForecastCache } from './forecast-cache';
import type { LiveFacts } from './live-facts';

export interface Settings {
  /** What people call this Prow. */
  readonly name: string | null;
  readonly audience: Audience;
  /** Overrides the Deck that the config names. */
  readonly deckUrl: string | null;
  readonly linkToConfig: (place: Place) => string | null;
  readonly linkToCommit: (commit: string) => string | null;
}

/** One Prow at one moment, shared by all readers. It holds hidden jobs, so only `lib/visibility` reads it. */
export interface Snapshot {
  readonly now: number;
  /** Earlier than `now` if the clock is set past the end of the data. No alarm rests on the time between. */
  readonly knownUntil: number;
  readonly past: boolean;
  /** `noRecord` is true in a past that lies in a gap of the record, or before it. */
  readonly source: SourceStatus & { readonly kind: SourceKind; readonly noRecord?: boolean };
  readonly config: ProwConfig;
  readonly rejectedConfig: ProwConfig | null;
  readonly configError: ConfigState['error'];
  /** True if Plank's limits at this moment may have been other than those in `admission`. */
  readonly limitsInDoubt: boolean;
  /** True if the source has jobs, and all of them lie outside the config's namespace. */
  readonly countsNoJob: boolean;
  readonly check: CheckState;
  /** The active jobs in their lines, and the verdict of each. It never changes. */
  readonly admission: Admission;
  /** Every job, finished ones too. The indexes are shared with later snapshots, so look jobs up before any wait. */
  readonly jobs: JobFinder;
  /** Today's jobs, even in a past: today's paths and comments may name a job that came later. */
  readonly presentJobs: JobFinder;
  /** Like `jobs` and `history`, this may already hold a run that `admission` still has as active. */
  readonly finishedRuns: FinishedRuns;
  /** The latest finished runs of any job, for forecasts about a job that has too few of its own. */
  readonly otherRuns: () => readonly Job[];
  readonly podRunningTimeoutMs: number;
  readonly live: LiveFacts;
  readonly podEndOf: RunHistory['podEndOf'];
  readonly history: History;
  /** In the present it never waits for a database, and so reaches back only as far as the source does. */
  readonly recentHistory: History;
  /** Null if no history is stored. */
  readonly store: StoreStatus | null;
  readonly forecasts: ForecastCache;
  readonly settings: Settings;
}
