import type { ConfigPaths } from '@/lib/config/load';
import type { LimitEntry } from '@/lib/history/limit-entries';
import { withAuthors } from './authors';
import { openCheckout } from './checkout';
import { configCommits } from './config-commits';
import { limitChanges } from './limit-changes';

/** Most changes that anyone asks about are recent, so the search starts with few commits and widens. */
const FIRST_COMMITS = 32;
const WIDENING = 8;

/** The newest commit that changed each queue's capacity, as far as a checkout shows that in time. It never throws. */
export async function findCommits(
  paths: ConfigPaths,
  queues: readonly string[],
  timeoutMs: number,
): Promise<LimitEntry[]> {
  const signal = AbortSignal.timeout(timeoutMs);
  let found: LimitEntry[] = [];
  try {
    const checkout = await openCheckout(paths, signal);
    for (let most = FIRST_COMMITS; found.length < queues.length; most *= WIDENING) {
      const commits = await configCommits(checkout, most);
      const { entries } = await limitChanges(checkout, commits, signal);
      const newest = queues.flatMap(
        (queue) => entries.findLast((entry) => entry.queue === queue && entry.origin === 'git') ?? [],
      );
      found = await withAuthors(checkout, newest);
      if (commits.cutBy !== 'limit') break;
    }
  } catch {
    // With no checkout, no git or no time left, a change is shown without its author.
  }
  return found;
}
