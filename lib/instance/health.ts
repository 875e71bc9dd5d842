import type { CheckState } from '@/lib/check/report';
import type { ConfigState } from '@/lib/domain/feed';
import type { SourceKind, SourceStatus } from '@/lib/domain/job-source';
import type { ProwConfig } from '@/lib/domain/prow-config';
import type { StoreStatus } from '@/lib/history/store-connection';

// What an instance can say of itself even before its first snapshot.

export interface Health {
  readonly ready: boolean;
  /** True once the config has been checked, or the check has failed. */
  readonly checked: boolean;
  readonly stale: boolean;
  readonly sourceError: string | null;
  /** For the operator's eyes only: it may name a hidden repository. */
  readonly configError: string | null;
  readonly store: StoreStatus | null;
  /** The doubts about the data that every answer carries. */
  readonly warnings: readonly string[];
}

/** What a page's header needs. */
export interface Identity {
  readonly name: string | null;
  readonly kind: SourceKind;
  readonly label: string;
  readonly clockHeld: boolean;
  readonly branding: ProwConfig['branding'] | null;
}

/** An outage that takes the jobs and the config together is one fault, and the source's status reports it. */
export const configErrorOf = (
  { error, unreachable }: ConfigState,
  status: SourceStatus,
): ConfigState['error'] => (unreachable && status.error !== null ? null : error);

export function whyNotReady(feeds: { status: SourceStatus; config: ConfigState; check: CheckState }): string {
  const { config, error } = feeds.config;
  // With no config, nothing says which repositories are hidden, so only an error in the main file may be told.
  const isPublic = error?.files.every((file) => feeds.check.report?.subjectsOfFile(file).length === 0);
  const configCause = isPublic ? error?.message : error && "The config fails to load. Berth's log says why.";
  return (
    feeds.status.error ?? (config ? null : configCause) ?? 'Berth is loading its first view of the jobs.'
  );
}
