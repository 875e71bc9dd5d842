import type { Job } from '@/lib/domain/job';
import type { Subject } from '@/lib/domain/visibility';

/** What runs are grouped by in a summary. It keeps what decides who may see them, which is judged on reading. */
export interface RunKind extends Subject, Pick<Job, 'name' | 'queue' | 'cluster' | 'rehearsal'> {
  /** `org/repo` of the first of `refs`. */
  readonly repo: string | null;
}

type Packed = [string, string | null, string, number, number, string | null, ...[string, string][]];

/** The same text for all runs of one kind. */
export const kindKey = ({ name, queue, cluster, rehearsal, hidden, tenant, refs }: Job): string =>
  JSON.stringify([
    name,
    queue,
    cluster,
    Number(rehearsal),
    Number(hidden),
    tenant,
    ...refs.map(({ org, repo }): [string, string] => [org, repo]),
  ] satisfies Packed);

export function kindOf(key: string): RunKind {
  const [name, queue, cluster, rehearsal, hidden, tenant, ...repos] = JSON.parse(key) as Packed;
  const refs = repos.map(([org, repo]) => ({ org, repo }));
  const repo = repos[0]?.join('/') ?? null;
  return { name, queue, cluster, rehearsal: rehearsal === 1, hidden: hidden === 1, tenant, refs, repo };
}
