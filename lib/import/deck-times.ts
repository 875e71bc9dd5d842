import { groupBy } from '@/lib/domain/collections';
import type { Job } from '@/lib/domain/job';
import { newestTimestamp } from '@/lib/domain/rewind';
import { type Owner, ownerOf } from '@/lib/history/owner';

/** The jobs that link to one host. */
export interface DeckUse {
  readonly host: string;
  /** Stands for some of those jobs, and has no other host. */
  readonly owner: Owner;
  readonly firstEnd: number;
  readonly lastCreation: number;
}

/** Every two hosts are compared, so their number is bounded. */
const MOST_HOSTS = 50;

/** When each Deck was in use. It keeps one entry a host, however many jobs there are. */
export class DeckTimes {
  private readonly byHost = new Map<string, DeckUse>();

  constructor(private readonly namespace: string) {}

  add(jobs: readonly Job[]): void {
    for (const [host, linking] of groupBy(jobs, (job) => ownerOf(this.namespace, [job]).hosts[0] ?? null)) {
      const known = this.byHost.get(host);
      if (!known && this.byHost.size >= MOST_HOSTS) continue;
      let { firstEnd = Infinity, lastCreation = -Infinity } = known ?? {};
      for (const job of linking) {
        firstEnd = Math.min(firstEnd, newestTimestamp([job]) as number);
        lastCreation = Math.max(lastCreation, job.createdAt);
      }
      const owner = known?.owner ?? ownerOf(this.namespace, linking);
      this.byHost.set(host, { host, owner, firstEnd, lastCreation });
    }
  }

  /**
   * The pairs that a move of Deck cannot explain. After a move no new job links to the old host, and before it no
   * job ends with a link to the new one.
   */
  usedTogether(): [DeckUse, DeckUse][] {
    const uses = [...this.byHost.values()].sort((a, b) => (a.host < b.host ? -1 : 1));
    return uses.flatMap((one, at) =>
      uses
        .slice(at + 1)
        .filter((other) => one.lastCreation > other.firstEnd && other.lastCreation > one.firstEnd)
        .map((other): [DeckUse, DeckUse] => [one, other]),
    );
  }
}
