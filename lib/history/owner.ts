import type { Job } from '@/lib/domain/job';

/** What tells one Prow from another. */
export interface Owner {
  readonly namespace: string;
  /** The hosts of its Deck and of its jobs' logs. */
  readonly hosts: readonly string[];
  /** Some of its jobs. A store that has one of them is this Prow's, even if its Deck has moved. */
  readonly uids: readonly string[];
}

const MOST_UIDS = 200;
const MOST_HOSTS = 50;
const HOST = /^https?:\/\/(?:[^/@]*@)?([\w.-]{1,253})/i;

export function ownerOf(namespace: string, jobs: readonly Job[], deckUrl: string | null = null): Owner {
  const hosts = new Set<string>();
  for (const url of [deckUrl, ...jobs.map((job) => (job.agent === 'kubernetes' ? job.url : null))]) {
    const host = HOST.exec(url ?? '')?.[1];
    if (host && hosts.size < MOST_HOSTS) hosts.add(host.toLowerCase());
  }
  // A job with no uid goes by its name, which another Prow may use too.
  const unique = jobs.filter(({ uid, id }) => uid !== id);
  const step = Math.ceil(unique.length / MOST_UIDS);
  const uids = unique.filter((_, at) => at % step === 0).map(({ uid }) => uid);
  return { namespace, hosts: [...hosts], uids };
}
