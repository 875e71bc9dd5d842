import { type Lines, type Transition, countLines, recountLines } from '@/lib/admission/lines';
import type { Evidence } from '@/lib/admission/stall';
import type { Job } from '@/lib/domain/job';
import { type JobFinder, JobIndex } from '@/lib/domain/job-index';
import type { JobChange } from '@/lib/domain/job-source';
import { JobChangeTracker } from './job-change-tracker';

/** Past this many changes at once, building the indexes again is quicker than updating them. */
const MOST_SINGLE_UPDATES = 5000;

export interface StoredJobs {
  readonly lines: Lines;
  readonly evidence: Omit<Evidence, 'complete'>;
  /** Each change after the first list. */
  readonly transitions: readonly Transition[];
  /** The changes that bring another store to the same state. */
  readonly changes: readonly JobChange[];
}

/** Collects a source's changes, and applies them in batches to the indexes and to the lines that they touch. */
export class JobStore {
  private readonly index = new JobIndex();
  private readonly tracker = new JobChangeTracker();
  /** The namespace of each job that lies outside Plank's, by id. */
  private readonly elsewhere = new Map<string, string>();
  private lines: Lines | null = null;
  private pendingList: readonly Job[] | null = null;
  /** The latest state of each job that has changed since, by id. Null stands for a removal. */
  private readonly pending = new Map<string, Job | null>();

  /** `onTransition` hears of each change after the first list. */
  constructor(private readonly onTransition: (transition: Transition, now: number) => void = () => {}) {}

  /** The jobs of Plank's namespace. It moves on with every batch. */
  get jobs(): JobFinder {
    return this.index;
  }

  /** If every job lies outside Plank's namespace: how many there are, and where. */
  get misplaced(): { jobs: number; namespaces: string[] } | null {
    if (this.index.size > 0 || this.elsewhere.size === 0) return null;
    return { jobs: this.elsewhere.size, namespaces: [...new Set(this.elsewhere.values())] };
  }

  all(): Job[] {
    return this.index.all();
  }

  add(change: JobChange): void {
    if (change.type === 'relisted') {
      this.pendingList = change.jobs;
      this.pending.clear();
    } else if (change.type === 'removed') {
      this.pending.set(change.id, null);
    } else {
      this.pending.set(change.job.id, change.job);
    }
  }

  /** Applies the changes added since the last call. Null until the source has given a full list. */
  apply(namespace: string, now: number): StoredJobs | null {
    const { pendingList: list } = this;
    // A later list becomes single changes, unless it has to show that all of its jobs are in another namespace.
    const isWhole = list && !(this.lines && list.some((job) => job.namespace === namespace));
    const changes: JobChange[] = isWhole ? [{ type: 'relisted', jobs: list }] : [];
    if (list) this.applyList(list, namespace, now);
    this.pendingList = null;
    if (!this.lines) return null;

    const transitions: Transition[] = [];
    if (this.pending.size > MOST_SINGLE_UPDATES) this.index.dropIndexes();
    for (const [id, job] of this.pending) {
      const after = job?.namespace === namespace ? job : null;
      const transition = { before: this.index.get(id) ?? null, after };
      if (job && !after) this.elsewhere.set(id, job.namespace);
      else this.elsewhere.delete(id);
      this.index.set(id, after);
      this.tracker.observe(transition, now);
      this.onTransition(transition, now);
      transitions.push(transition);
      changes.push(job ? { type: 'updated', job } : { type: 'removed', id });
    }
    this.pending.clear();
    this.lines = recountLines(this.lines, transitions);
    return { lines: this.lines, evidence: this.tracker.evidence(now), transitions, changes };
  }

  /** The first list is taken whole. A later one becomes single changes, so that nothing in it goes unnoticed. */
  private applyList(listed: readonly Job[], namespace: string, now: number): void {
    const jobs = listed.filter((job) => job.namespace === namespace);
    this.elsewhere.clear();
    for (const job of listed) if (job.namespace !== namespace) this.elsewhere.set(job.id, job.namespace);
    if (!this.lines) {
      for (const job of jobs) this.index.set(job.id, job);
      this.tracker.begin(jobs, now);
      this.lines = countLines(jobs, namespace);
      return;
    }
    const gone = new Set(this.index.ids());
    for (const job of jobs) {
      gone.delete(job.id);
      if (this.index.get(job.id) !== job && !this.pending.has(job.id)) this.pending.set(job.id, job);
    }
    for (const id of gone) if (!this.pending.has(id)) this.pending.set(id, null);
  }
}
