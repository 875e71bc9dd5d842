import type { Job } from '@/lib/domain/job';
import type { JobFinder } from '@/lib/domain/job-index';
import { withMoreJobs } from '@/lib/domain/more-jobs';
import type { Lookup } from '@/lib/history/store';
import { JOB_KEYS, type JobKey } from '@/lib/instance/job-keys';
import type { Snapshot } from '@/lib/instance/snapshot';
import { type Door, OPAQUE_PREFIX, byOpaqueId } from './door';
import { orNothingAfter } from './or-nothing';
import type { ShownJob, VisibleJob } from './shown-job';

export { ID_PREFIX_LENGTH, bareLink } from '@/lib/instance/job-keys';

/** A page about a job that is in memory does not wait longer for more of it from the store. */
const LIVE_WAIT_MS = 300;

/** Finds jobs in any state. A hidden job is found by its opaque id alone, so that no search confirms a guess. */
export class VisibleSearch {
  private jobs: JobFinder;
  private recalled: Job[] = [];

  constructor(
    private readonly snapshot: Snapshot,
    private readonly door: Door,
  ) {
    this.jobs = snapshot.jobs;
  }

  /**
   * Fetches jobs from the store, so that this search finds them too. Pass `optional` where there is an answer without
   * them, which a slow or failing store must not hold up.
   */
  async recall(lookup: Lookup, optional = false): Promise<void> {
    const fetching = this.snapshot.history.findStored(lookup);
    const found = optional ? await orNothingAfter(LIVE_WAIT_MS, fetching) : await fetching;
    if (!found?.length) return;
    this.recalled = [...this.recalled, ...found];
    this.jobs = withMoreJobs(this.snapshot.jobs, this.recalled);
  }

  /** Fetches the job with this id, or this beginning of one, unless it is in memory. */
  async recallId(id: string): Promise<void> {
    if (this.byId(id)) return;
    await this.recall({ by: 'idPrefix', value: id });
    if (id.startsWith(OPAQUE_PREFIX))
      await this.recall({ by: 'uidHashPrefix', value: id.slice(OPAQUE_PREFIX.length) });
  }

  /** For this folder alone. */
  recalledRunsOf(name: string): Job[] {
    return this.recalled.filter((job) => job.name === name && job.agent === 'kubernetes');
  }

  /** True if the source has no job at all. Recalled jobs do not count, or a hidden one would show here. */
  get isEmpty(): boolean {
    return this.snapshot.jobs.size === 0;
  }

  /** By the id that readers see. */
  byId(id: string): ShownJob | undefined {
    const { jobs } = this;
    const candidates = [jobs.get(id), ...(id.startsWith(OPAQUE_PREFIX) ? jobs.find(byOpaqueId, id) : [])];
    return candidates.map((job) => job && this.door.show(job)).find((job) => job?.id === id);
  }

  /** The visible jobs under a key of an index, in any letter case and no order. */
  find(index: JobKey, key: string): VisibleJob[] {
    const jobs = this.jobs.find(JOB_KEYS[index], key.toLowerCase());
    return jobs.filter(this.door.allows).map(this.door.show) as VisibleJob[];
  }

  /** The lower-case keys of an index that pass a test and have a visible job. */
  keys(index: JobKey, wanted: (key: string) => boolean): string[] {
    const { jobs } = this;
    return [...jobs.keys(JOB_KEYS[index])].filter(
      (key) => wanted(key) && jobs.find(JOB_KEYS[index], key).some(this.door.allows),
    );
  }
}
