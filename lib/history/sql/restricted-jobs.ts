import { sql } from 'kysely';
import type { Job } from '@/lib/domain/job';
import { HOUR } from '@/lib/domain/time';
import { type Subject, isVisible } from '@/lib/domain/visibility';
import type { Queries, RunRow } from './tables';

type NameRow = Pick<RunRow, 'job' | 'hidden' | 'tenant' | 'repo'>;

/** It steps from name to name through the index, so its cost does not grow with the number of runs. */
const ONE_RUN_OF_EACH_NAME = sql<NameRow>`
  with recursive names (job) as (
    select min(job) from berth_runs
    union all
    select (select min(job) from berth_runs where job > names.job) from names where job is not null
  )
  select runs.job, hidden, tenant, repo from names join berth_runs runs on runs.key = (
    select key from berth_runs where job = names.job order by job desc, lifetime desc, created_at desc limit 1
  )`;

function subjectOf({ hidden, tenant, repo }: NameRow): Subject {
  const slash = repo?.lastIndexOf('/') ?? -1;
  const refs = repo === null ? [] : [{ org: repo.slice(0, slash), repo: repo.slice(slash + 1) }];
  return { hidden: hidden === 1, tenant, refs };
}

/** The stored jobs that the public may not see, by lower-case name. A comment may name one long after its last run. */
export class RestrictedJobs {
  private subjects = new Map<string, Subject>();
  private hiddenRepos = new Set<string>();
  private readFor: string | null = null;

  /** Other replicas write too, so the store is read again each hour. */
  async read(queries: Queries, hiddenRepos: readonly string[]): Promise<ReadonlyMap<string, Subject>> {
    const key = JSON.stringify([Math.floor(Date.now() / HOUR), hiddenRepos]);
    if (key !== this.readFor) {
      const { rows } = await ONE_RUN_OF_EACH_NAME.execute(queries);
      [this.subjects, this.hiddenRepos, this.readFor] = [new Map(), new Set(hiddenRepos), key];
      for (const row of rows) this.note(row.job, subjectOf(row));
    }
    return new Map(this.subjects);
  }

  add({ name, hidden, tenant, refs }: Job): void {
    this.note(name, { hidden, tenant, refs: refs.map(({ org, repo }) => ({ org, repo })) });
  }

  private note(name: string, subject: Subject): void {
    if (!isVisible(subject, { kind: 'public' }, this.hiddenRepos))
      this.subjects.set(name.toLowerCase(), subject);
  }
}
