import { type Admission, type Verdict, admit } from '@/lib/admission/admit';
import type { Evidence } from '@/lib/admission/stall';
import type { CheckState } from '@/lib/check/report';
import { lazy } from '@/lib/domain/collections';
import type { ConfigFailure } from '@/lib/domain/feed';
import type { Job } from '@/lib/domain/job';
import type { SourceKind, SourceStatus } from '@/lib/domain/job-source';
import type { Limits } from '@/lib/domain/limits';
import type { Place, ProwConfig } from '@/lib/domain/prow-config';
import type { Audience } from '@/lib/domain/visibility';
import type { Outlook } from '@/lib/forecast/forecast';
import type { Archive } from './archive';
import { type Privacy, privacyFor } from './privacy';

export interface Settings {
  readonly audience: Audience;
  /** Overrides the Deck that the config names. */
  readonly deckUrl: string | null;
  readonly linkToConfig: (place: Place) => string | null;
}

/** All that a board is made from. */
export interface Facts {
  readonly jobs: readonly Job[];
  readonly now: number;
  readonly past: boolean;
  readonly source: SourceStatus & { readonly kind: SourceKind };
  readonly config: ProwConfig;
  readonly configError: ConfigFailure | null;
  readonly limits: Limits;
  readonly check: CheckState;
  readonly seen: Omit<Evidence, 'complete'>;
  readonly archive: Archive;
  /** The present's, even when rewound: today's paths and comments may name a job that came later. */
  readonly latestArchive: Archive;
  readonly settings: Settings;
}

/** One immutable snapshot for all readers. It holds hidden jobs, so only the views in this folder read it. */
export interface Board extends Facts {
  readonly admission: Admission;
  readonly privacy: Privacy;
  /** Oldest first, then by the id that readers see, which gives nothing away about a hidden name. */
  readonly waiting: readonly Verdict[];
  readonly verdictOf: (job: Job) => Verdict | undefined;
  /** Undefined while the forecast is being worked out. */
  readonly outlookOf: (verdict: Verdict) => Outlook | undefined;
}

export function buildBoard(facts: Facts, outlookOf: Board['outlookOf']): Board {
  const { jobs, limits, now, source, seen } = facts;
  const admission = admit(jobs, limits, now, { ...seen, complete: !source.stale && !source.partial });
  const privacy = privacyFor(facts.config, facts.settings.audience, facts.latestArchive, facts.check);
  const byJob = lazy(() => new Map(admission.verdicts.map((verdict) => [verdict.job, verdict])));
  return {
    ...facts,
    admission,
    privacy,
    waiting: admission.verdicts.toSorted((a, b) => privacy.byAge(a.job, b.job)),
    verdictOf: (job) => byJob().get(job),
    outlookOf,
  };
}
