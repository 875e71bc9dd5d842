import type { JobSettings } from '@/lib/check/read/files';
import type { CostEstimator } from '@/lib/check/run';
import { InputError } from '@/lib/domain/input-error';
import { isPlankJob } from '@/lib/domain/job';
import { SECOND } from '@/lib/domain/time';
import { type ListedJobs, fixedHistory } from '@/lib/history/fixed-history';
import { parseLocation } from '@/lib/history/location';
import { StoreConnection } from '@/lib/history/store-connection';
import { withCosts, withoutCost } from '@/lib/instance/change-costs';
import { deckAddress } from '@/lib/sources/deck/address';
import { loadJobs } from '@/lib/sources/deck/jobs';
import { TIMING } from '@/lib/sources/deck/timing';
import { fileSource } from '@/lib/sources/file';
import { isDeckUrl } from './check-deployed';
import { storeOnThread } from './store-thread';

export interface TrafficOptions {
  /** A Deck's URL, or a checkout of the base branch. */
  readonly deployed?: string;
  readonly deckTokenFile?: string;
  readonly prowjobs?: string;
  readonly history?: string;
}

const NO_JOBS: ListedJobs = { jobs: [], partial: false };
const NO_TRAFFIC =
  "There is no traffic to replay. Give --prowjobs, --history, or a Deck's URL as --deployed.";

async function savedJobs(path: string): Promise<ListedJobs> {
  const source = await fileSource(path);
  let { jobs } = NO_JOBS;
  source.start((event) => {
    if (event.type === 'relisted') jobs = event.jobs;
  });
  return { jobs, partial: source.status().partial };
}

/** Gives the cause if Deck cannot list its jobs, since the rest of the check is still worth having. */
async function deckJobs(url: string, tokenFile?: string): Promise<ListedJobs | string> {
  try {
    const { byId } = await loadJobs({ address: deckAddress(url, tokenFile), timing: TIMING }, null);
    return { jobs: [...byId.values()], partial: true };
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}

async function openStore(where: string, namespace: string): Promise<StoreConnection> {
  const location = parseLocation(where);
  const store = storeOnThread({ location, writable: false, lockWaitMs: 5 * SECOND });
  const connection = new StoreConnection(store, location.label, () => {});
  try {
    const catalog = await connection.read(() => store.catalog());
    if (catalog.namespace !== null && catalog.namespace !== namespace) {
      throw new InputError(
        `The history in ${location.label} is of namespace ${catalog.namespace}, and the deployed config's is ${namespace}.`,
      );
    }
    connection.update(catalog, null);
    return connection;
  } catch (error) {
    await store.close();
    throw error;
  }
}

/** Nothing is read before the tree has been, and a Deck is asked only if something changes. A bad file or store throws. */
export function costEstimator(
  options: TrafficOptions,
  { namespace, maxJobAgeMs }: JobSettings,
): CostEstimator {
  const { prowjobs, deployed = '', deckTokenFile } = options;
  const where = options.history?.trim() ?? 'off';
  return async (changes) => {
    const saved = prowjobs === undefined ? null : await savedJobs(prowjobs);
    const connection = where.toLowerCase() === 'off' ? null : await openStore(where, namespace);
    try {
      if (changes.length === 0) return [];
      const given = saved ?? (connection ? NO_JOBS : null);
      const listed = given ?? (isDeckUrl(deployed) ? await deckJobs(deployed, deckTokenFile) : NO_TRAFFIC);
      if (typeof listed === 'string') return changes.map((change) => withoutCost(change, listed));
      const jobs = listed.jobs.filter((job) => isPlankJob(job, namespace));
      const history = fixedHistory({ ...listed, jobs }, connection, maxJobAgeMs);
      if (history) return await withCosts(changes, history, namespace);
      return changes.map((change) =>
        withoutCost(change, `There is no ProwJob of namespace ${namespace} on record.`),
      );
    } finally {
      await connection?.store.close();
    }
  };
}
