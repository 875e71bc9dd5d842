import type { Kysely } from 'kysely';
import type { LimitEntry } from '../limit-entries';
import type { Span } from '../spans';

// Times are epoch milliseconds, and flags are 0 or 1, so that both databases have the same columns.

export interface RunRow {
  /** A hash of the uid, which also finds a hidden job by its opaque id. */
  key: string;
  uid: string;
  id: string;
  job: string;
  queue: string | null;
  cluster: string;
  repo: string | null;
  build_id: string | null;
  agent: string;
  state: string;
  max_concurrency: number;
  hidden: number;
  tenant: string | null;
  created_at: number;
  started_at: number | null;
  completed_at: number | null;
  /** Null while the run is being followed. For a run whose end was missed, when it was last seen. */
  ended_at: number | null;
  /** An index into `LIFETIMES`, which bounds the search for the runs that were active at a time. */
  lifetime: number;
  /** With `seen_at`, says which of two states of one run is the later. */
  progress: number;
  seen_at: number;
  /** The rest of the job, as JSON. */
  details: string;
}

export interface Tables {
  berth_meta: { key: string; value: string };
  berth_runs: RunRow;
  berth_run_pulls: { number: number; repo: string; run_key: string };
  berth_limit_changes: {
    kind: 'queue' | 'global';
    name: string;
    changed_at: number;
    observed_at: number | null;
    origin: LimitEntry['origin'];
    /** Empty where it is unknown. */
    commit_id: string;
    from_value: number | null;
    to_value: number | null;
    author: string | null;
    message: string | null;
    file: string | null;
    /** Orders the commits of one second. */
    position: number;
  };
  berth_spans: { kind: Span['kind']; partial: number; from_at: number; to_at: number };
  /** Worked out from the runs, and safe to delete. */
  berth_day_summaries: { subject: string; day: number; body: string };
}

export type Queries = Kysely<Tables>;

/** One of the two databases. */
export interface Database {
  readonly queries: Queries;
  /** Begins a transaction that no other writer, in any process, runs beside. */
  readonly beginWrite: readonly string[];
  /** The names of the tables that there are. */
  readonly tables: (queries: Queries) => Promise<string[]>;
  /** Gets a store that Berth may write to ready for that. */
  readonly prepareToWrite: () => Promise<void>;
  /** Leaves a store that has been written whole in itself, so that it can be copied. */
  readonly finishWriting: () => void;
  /** Throws if the file that is open is no longer the one at its path. */
  readonly assertInPlace?: () => void;
}
