import type { Job } from './job';

interface Edits {
  readonly added: Set<Job>;
  readonly removed: Set<Job>;
}

const NONE: readonly Job[] = [];
/** A group up to this size is copied at each change. */
const SMALL = 64;
/** A larger one is copied when it is read, or once this share of it has changed, so that removed jobs are let go. */
const MOST_EDITED = 1 / 16;

/** Jobs under keys, in the order in which they came. A change costs the same however large its group is. */
export class JobGroups {
  private readonly edits = new Map<string, Edits>();

  constructor(private readonly groups: Map<string, readonly Job[]>) {}

  keys(): Iterable<string> {
    return this.groups.keys();
  }

  /** The same array until the group changes. */
  get(key: string): readonly Job[] {
    const jobs = this.groups.get(key) ?? NONE;
    const edits = this.edits.get(key);
    if (!edits) return jobs;
    const kept = edits.removed.size > 0 ? jobs.filter((job) => !edits.removed.has(job)) : jobs;
    const current = kept.concat([...edits.added]);
    this.edits.delete(key);
    this.groups.set(key, current);
    return current;
  }

  add(key: string, job: Job): void {
    const jobs = this.groups.get(key) ?? NONE;
    if (jobs.length <= SMALL) this.groups.set(key, jobs.concat(job));
    else this.edit(key, jobs, ({ added }) => added.add(job));
  }

  /** The job must be in the group. */
  remove(key: string, job: Job): void {
    const jobs = this.groups.get(key) as readonly Job[];
    if (jobs.length === 1) this.groups.delete(key);
    else if (jobs.length <= SMALL) this.groups.set(key, jobs.toSpliced(jobs.indexOf(job), 1));
    else this.edit(key, jobs, ({ added, removed }) => added.delete(job) || removed.add(job));
  }

  private edit(key: string, jobs: readonly Job[], change: (edits: Edits) => unknown): void {
    const edits = this.edits.get(key) ?? { added: new Set(), removed: new Set() };
    this.edits.set(key, edits);
    change(edits);
    if (edits.added.size + edits.removed.size > jobs.length * MOST_EDITED) this.get(key);
  }
}
