import type { Job } from './job';
import { JobGroups } from './job-groups';

/** Says under which keys a job is found, each of them once. Declare it once, because the function itself identifies its index. */
export type KeysOf = (job: Job) => readonly string[];

/** Finds jobs without a scan. The arrays that it gives never change, so they can serve as cache keys. */
export interface JobFinder {
  readonly size: number;
  get(id: string): Job | undefined;
  find(keysOf: KeysOf, key: string): readonly Job[];
  keys(keysOf: KeysOf): Iterable<string>;
}

/** Jobs by id and by any other keys. Each index is built at its first use, and then follows every change. */
export class JobIndex implements JobFinder {
  private readonly byId = new Map<string, Job>();
  private readonly indexes = new Map<KeysOf, JobGroups>();

  get size(): number {
    return this.byId.size;
  }

  get(id: string): Job | undefined {
    return this.byId.get(id);
  }

  find(keysOf: KeysOf, key: string): readonly Job[] {
    return this.indexOf(keysOf).get(key);
  }

  keys(keysOf: KeysOf): Iterable<string> {
    return this.indexOf(keysOf).keys();
  }

  /** Stores the job under `id`, or with null removes what is there. */
  set(id: string, job: Job | null): void {
    const before = this.byId.get(id);
    if (job) this.byId.set(id, job);
    else this.byId.delete(id);
    for (const [keysOf, index] of this.indexes) {
      if (before) for (const key of keysOf(before)) index.remove(key, before);
      if (job) for (const key of keysOf(job)) index.add(key, job);
    }
  }

  all(): Job[] {
    return [...this.byId.values()];
  }

  ids(): Iterable<string> {
    return this.byId.keys();
  }

  /** Has each index built afresh at its next use. */
  dropIndexes(): void {
    this.indexes.clear();
  }

  private indexOf(keysOf: KeysOf): JobGroups {
    const known = this.indexes.get(keysOf);
    if (known) return known;
    const index = new Map<string, Job[]>();
    for (const job of this.byId.values()) {
      for (const key of keysOf(job)) {
        const jobs = index.get(key);
        if (jobs) jobs.push(job);
        else index.set(key, [job]);
      }
    }
    const groups = new JobGroups(index);
    this.indexes.set(keysOf, groups);
    return groups;
  }
}
