import type { Place, ProwConfig } from '@/lib/domain/prow-config';
import type { Subject } from '@/lib/domain/visibility';
import type { CostedChange } from './queue-change';
import type { WrittenSchedule } from './read/schedule';
import type { SubjectTables } from './subject-tables';

export type Severity = 'error' | 'warning' | 'info';

export const SEVERITIES = {
  'invalid-config': 'error',
  'duplicate-queue': 'error',
  'undefined-queue': 'error',
  'stale-generated-job': 'error',
  'invalid-schedule': 'error',
  'implicit-pause': 'warning',
  'ignored-setting': 'warning',
  'unenforced-queue': 'warning',
  'pool-mismatch': 'warning',
  'pool-bypassed': 'warning',
  'not-deployed': 'warning',
  'waits-grow': 'warning',
  overloaded: 'warning',
  'capacity-changed': 'info',
  'schedules-collide': 'info',
  'rehearsal-takes-slot': 'info',
  'paused-queue': 'info',
  'unused-queue': 'info',
  'misplaced-queue': 'info',
} as const satisfies Record<string, Severity>;

export type FindingCode = keyof typeof SEVERITIES;

export interface Finding {
  readonly code: FindingCode;
  readonly severity: Severity;
  /** The cause. */
  readonly message: string;
  readonly fix: string;
  readonly file: string | null;
  readonly line: number | null;
  readonly queue: string | null;
  /** Every job and test that it names, and what its paths stand for. Show it only to those who may see them all. */
  readonly about: readonly Subject[];
  /** Every path that its place, message or fix names. */
  readonly files: readonly string[];
  /** For a setting that Prow ignores: whether it was meant to hide jobs, and the queues that are undefined without it. */
  readonly ignored?: { readonly hidesJobs: boolean; readonly queues: readonly string[] };
}

export type JobType = 'presubmit' | 'postsubmit' | 'periodic';

/** A job definition that names a queue. */
export interface Member extends Subject {
  readonly name: string;
  readonly type: JobType;
  /** `org/repo`; for a periodic, that of its first extra ref. */
  readonly repo: string | null;
  readonly place: Place;
}

/** A job definition, in a queue or not. */
export interface Definition extends Member {
  readonly queue: string | null;
  readonly maxConcurrency: number;
  readonly runByPlank: boolean;
  /** Written by prowgen, so that an edit belongs in its test. */
  readonly generated: boolean;
  readonly timing: WrittenSchedule | null;
  /** A periodic's own `decoration_config.timeout`. */
  readonly timeoutMs: number | null;
  /** What one run takes from each pool. */
  readonly leases: readonly { readonly pool: string; readonly count: number }[];
  /** The ci-operator test that it was made from, if that was read. */
  readonly test: (Subject & Pick<Definition, 'name' | 'place' | 'timing'>) | null;
}

/** Where a new queue's capacity would go. */
export interface ConfigLayout {
  /** Null for Deck's config, which has no files. */
  readonly mainPath: string | null;
  /** True for the openshift/release layout, where a queue belongs in its owner's file. */
  readonly hasOwnerFiles: boolean;
}

/** A boskos pool that a queue's jobs lease. */
export interface Pool {
  readonly name: string;
  readonly size: number;
  /** What ties the queue to the pool, such as "cluster profile aws, whose lease_type it is". */
  readonly basis: string;
  /** The jobs that lease it. The basis names none of them, so whoever may see one may see the pool. */
  readonly about: readonly Subject[];
}

export interface CheckedQueue {
  readonly name: string;
  /** Null if jobs name the queue but no valid capacity defines it. */
  readonly capacity: number | null;
  readonly members: readonly Member[];
  readonly pools: readonly Pool[];
}

export interface CheckReport {
  /** By name. */
  readonly queues: readonly CheckedQueue[];
  /** The rejection first, then the worst first, then by place. */
  readonly findings: readonly Finding[];
  /** How the queues differ from what is deployed, by name. Empty unless `compared`. */
  readonly changes: readonly CostedChange[];
  readonly compared: boolean;
  /** Every job definition, in the order of the files. They are listed at the first call. */
  readonly definitions: () => readonly Definition[];
  readonly poolSizes: ReadonlyMap<string, number>;
  readonly layout: ConfigLayout;
  /** False if no job definitions were given, so that nothing is known about members. */
  readonly hasJobs: boolean;
  /** The root cause, if Plank would refuse this config and job tree as a whole. It is one of `findings`. */
  readonly rejection: Finding | null;
  /** The `plank.max_concurrency` of the files that it was made from. */
  readonly globalLimit: number | null;
  /** What the two lookups below go by. */
  readonly subjectTables: () => SubjectTables;
  /** The restricted orgs, repositories and jobs that a path or ConfigMap key stands for. */
  readonly subjectsOfFile: (file: string) => readonly Subject[];
  /** Those that one token from `namesInComment` names. Empty if the name is public or unknown. */
  readonly subjectsOfName: (name: string) => readonly Subject[];
}

/** Whether the report was made from config files with the same capacities and global limit as `config`. */
export function covers({ queues, globalLimit }: CheckReport, config: ProwConfig): boolean {
  const defined = queues.filter(({ capacity }) => capacity !== null);
  return (
    config.maxConcurrency === globalLimit &&
    config.queues.size === defined.length &&
    defined.every(({ name, capacity }) => config.queues.get(name)?.capacity === capacity)
  );
}

export interface CheckState {
  /** Null until the first load ends, then the last report. The same object until a file changes. */
  readonly report: CheckReport | null;
  /** Why the inputs cannot be read at all. Names only a path given by a flag. */
  readonly error: string | null;
}
