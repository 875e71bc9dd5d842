import type { Job } from './job';

export type SourceKind = 'kubernetes' | 'deck' | 'file' | 'demo';

/**
 * Jobs are keyed by `id`. The first change is always `relisted`, which replaces every job. A later one
 * holds the same objects as before for the jobs that have not changed.
 */
export type JobChange =
  | { type: 'added' | 'updated'; job: Job }
  | { type: 'removed'; id: string }
  | { type: 'relisted'; jobs: readonly Job[] };

/** `status` says that `stale`, `partial`, `error` or `warnings` has changed. `observedAt` moves without an event. */
export type SourceEvent = JobChange | { type: 'status' };

export interface SourceStatus {
  /** When the jobs were last known to be current. */
  readonly observedAt: number | null;
  readonly stale: boolean;
  /** True if the source leaves out jobs that hold slots. */
  readonly partial: boolean;
  /** What is wrong now and what to do about it. Never holds a credential or a job's details. */
  readonly error: string | null;
  /** Doubts about the data, as sentences. They never name a job, since it may be hidden. */
  readonly warnings: readonly string[];
}

/** Where ProwJobs come from. It retries by itself and reports trouble in its status, never by throwing. */
export interface JobSource {
  readonly kind: SourceKind;
  /** A host or file name to show in the header. */
  readonly label: string;
  /** A source that has its jobs at hand calls `listener` before this returns. */
  start(listener: (event: SourceEvent) => void): void;
  /** Releases every timer and socket. */
  stop(): void;
  /** Takes constant time. */
  status(): SourceStatus;
}
