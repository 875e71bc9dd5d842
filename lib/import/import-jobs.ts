import { chunksOf, countBy } from '@/lib/domain/collections';
import type { Job } from '@/lib/domain/job';
import type { ProwConfig } from '@/lib/domain/prow-config';
import { newestTimestamp } from '@/lib/domain/rewind';
import type { TimeWindow } from '@/lib/domain/run-interval';
import { type Owner, ownerOf } from '@/lib/history/owner';
import type { Span } from '@/lib/history/spans';
import type { HistoryStore, Sighting } from '@/lib/history/store';
import { type DeckUse, DeckTimes } from './deck-times';
import { FileTimes } from './file-times';
import { type Input, nameOf } from './inputs';
import { listedWindow } from './listed-window';
import { BATCH_SIZE, type ReadFile, readInGroups } from './read-files';

export interface JobImportOptions {
  readonly store: HistoryStore;
  readonly config: Pick<ProwConfig, 'namespace' | 'hiddenRepos' | 'maxJobAgeMs'> | null;
  readonly now: number;
  /** Runs that ended before this are counted in `old`. */
  readonly keptSince: number;
  /** Hears of each file or folder that is left out. The cause is a clause. */
  readonly onFailure: (name: string, cause: string) => void;
  /** Hears how many files of a folder have been looked through, before any of them is stored. */
  readonly onCheck: (files: number) => void;
  /** `files` has a fraction while a long list is being stored. */
  readonly onProgress: (files: number, jobs: number) => void;
}

export interface JobImport {
  readonly namespace: string | null;
  readonly files: number;
  /** The runs that the store lacked, or had in an earlier state. */
  readonly stored: number;
  readonly alreadyThere: number;
  readonly malformed: number;
  readonly otherNamespace: number;
  readonly old: number;
  /** From the first run's creation to the last thing that happened to any. */
  readonly window: TimeWindow | null;
}

type Groups = () => AsyncIterable<ReadFile[]> | Iterable<ReadFile[]>;

/** No link has this host, so only a store that knows no host yet accepts it. */
const NO_HOST = '*';

const jobsIn = (group: readonly ReadFile[]): Job[] =>
  group.flatMap((file) => ('jobs' in file ? file.jobs : []));

const commonestNamespace = (jobs: readonly Job[]): string | null =>
  [...countBy(jobs, ({ namespace }) => [namespace])].sort((a, b) => b[1] - a[1])[0]?.[0] ?? null;

class JobImporter {
  private readonly counts = { files: 0, stored: 0, alreadyThere: 0, malformed: 0, otherNamespace: 0, old: 0 };
  private readonly fileTimes = new FileTimes();
  private window: TimeWindow | null = null;
  private namespace: string | null;
  /** A list that may be tried again waits here, as it may have come through a pipe. */
  private readonly singles = new Map<Input, ReadFile[][]>();

  constructor(private readonly options: JobImportOptions) {
    this.namespace = options.config?.namespace ?? null;
  }

  async run(inputs: readonly Input[]): Promise<JobImport> {
    const refusals = new Map<Input, string>();
    // A later input may show that Deck has moved, so those that were refused are tried again after it.
    for (let left = inputs, before = Infinity; left.length < before; left = [...refusals.keys()]) {
      before = left.length;
      refusals.clear();
      for (const input of left) {
        const refusal = await this.importInput(input);
        if (refusal !== null) refusals.set(input, refusal);
        else this.singles.delete(input);
      }
    }
    for (const [{ name }, refusal] of refusals) this.options.onFailure(name, refusal);
    if (this.window) {
      const earlier = (await this.options.store.catalog()).spans.filter(({ kind }) => kind === 'files');
      await this.writeSpans(
        this.fileTimes.windows(earlier).map((window) => ({ ...window, kind: 'files', partial: false })),
      );
    }
    return { namespace: this.namespace, ...this.counts, window: this.window };
  }

  /** Gives the reason if the input has another Prow's jobs. Nothing of it is then stored. */
  private async importInput(input: Input): Promise<string | null> {
    if (input.single && !this.singles.has(input))
      for await (const group of readInGroups(input)) this.singles.set(input, [group]);
    const groups: Groups = () => this.singles.get(input) ?? readInGroups(input);
    const proof = await this.proofOfOwner(groups);
    if (typeof proof === 'string') return proof;
    const mixture = proof && (await this.mixtureIn(groups, proof.namespace));
    if (mixture) return mixture;
    const hosts = new Set<string>();
    for await (const group of groups()) {
      const own = this.ownJobs(jobsIn(group));
      const owner = proof && own.length > 0 ? ownerOf(proof.namespace, own) : null;
      if (proof && owner && (hosts.size === 0 || owner.hosts.some((host) => !hosts.has(host)))) {
        for (const host of [...proof.hosts, ...owner.hosts]) hosts.add(host);
        await this.options.store.claim({ ...proof, hosts: [...hosts] });
      }
      await this.storeGroup(group);
    }
    return null;
  }

  /**
   * Looks for one batch that the store accepts, before anything is written. That vouches for the rest, whose Deck
   * may have had another host. Gives the reason if there is none, and null if the input has no jobs.
   */
  private async proofOfOwner(groups: Groups): Promise<Owner | string | null> {
    const { store } = this.options;
    let withoutHosts: Owner | null = null;
    let refusal: string | null = null;
    let otherNamespace: string | null = null;
    for await (const group of groups()) {
      const jobs = jobsIn(group);
      if (jobs.length === 0) continue;
      const namespace = (this.namespace ??= (await store.catalog()).namespace ?? commonestNamespace(jobs));
      otherNamespace ??= jobs.find((job) => job.namespace !== namespace)?.namespace ?? null;
      for (const batch of chunksOf(this.ownJobs(jobs), BATCH_SIZE)) {
        const owner = ownerOf(namespace as string, batch);
        if (owner.hosts.length === 0) withoutHosts = owner;
        else if (await this.accepts(owner)) return owner;
        else refusal = "its jobs link to another Deck than the history's do";
      }
    }
    if (!withoutHosts && otherNamespace !== null)
      refusal ??= `its jobs are in the namespace "${otherNamespace}", and the history is for "${this.namespace}"`;
    return refusal ? `${refusal}. Give another Prow a --history of its own` : withoutHosts;
  }

  /** Gives the reason if the jobs link to two Decks at one time, unless a list or the store shows both to be one Prow's. */
  private async mixtureIn(groups: Groups, namespace: string): Promise<string | null> {
    const decks = new DeckTimes(namespace);
    let files = 0;
    let isOneList = false;
    for await (const group of groups()) {
      decks.add(this.ownJobs(jobsIn(group)));
      files += group.length;
      isOneList ||= group.some((file) => 'jobs' in file && file.isOneList);
      this.options.onCheck(files);
    }
    const pairs = files === 1 && isOneList ? [] : decks.usedTogether();
    if (pairs.length === 0) return null;
    const knowsHosts = !(await this.accepts({ namespace, hosts: [NO_HOST], uids: [] }));
    const isKnown = async ({ owner }: DeckUse): Promise<boolean> => knowsHosts && this.accepts(owner);
    for (const [one, other] of pairs) {
      if ((await isKnown(one)) && (await isKnown(other))) continue;
      return (
        `it seems to mix two Prows, as its jobs link to ${one.host} and to ${other.host} in the same period. ` +
        'Give each Prow a --history of its own. If both Decks are of one Prow, also import a saved list that has jobs of both'
      );
    }
    return null;
  }

  private async accepts(owner: Owner): Promise<boolean> {
    const { store } = this.options;
    try {
      await store.checkOwner(owner);
      return true;
    } catch {
      // With no hosts to compare, this throws only if the store has failed or is for another namespace.
      await store.checkOwner({ ...owner, hosts: [] });
      return false;
    }
  }

  private ownJobs(jobs: readonly Job[]): Job[] {
    return jobs.filter(({ namespace }) => namespace === this.namespace);
  }

  private async storeGroup(group: readonly ReadFile[]): Promise<void> {
    const { store, config, onFailure, onProgress } = this.options;
    const { counts } = this;
    const filesBefore = counts.files;
    const spans: Span[] = [];
    const sightings = group.flatMap((file): Sighting[] => {
      if ('failure' in file) return (onFailure(nameOf(file.path), file.failure), []);
      const { list, jobs, malformed, isOneList } = file;
      const own = this.ownJobs(jobs);
      counts.files++;
      counts.malformed += malformed;
      counts.otherNamespace += jobs.length - own.length;
      const window = isOneList ? listedWindow(own, config?.maxJobAgeMs ?? null) : null;
      if (window) spans.push({ ...window, kind: 'listed', partial: list.partial || malformed > 0 });
      const listedAt = isOneList ? newestTimestamp(jobs) : null;
      return own.map((job) => this.sight(job, listedAt));
    });
    const batches = chunksOf(sightings, BATCH_SIZE);
    for (const [index, batch] of batches.entries()) {
      // The hidden repositories go with each batch, so that no run is ever stored without them.
      const stored = await store.write({ sightings: batch, moreHiddenRepos: config?.hiddenRepos });
      counts.stored += stored;
      counts.alreadyThere += batch.length - stored;
      const done = filesBefore + ((counts.files - filesBefore) * (index + 1)) / batches.length;
      onProgress(done, counts.stored + counts.alreadyThere);
    }
    await this.writeSpans(spans);
  }

  /** `listedAt` is null for a job that is in no list. */
  private sight(job: Job, listedAt: number | null): Sighting {
    const newest = newestTimestamp([job]) as number;
    const { from = job.createdAt, to = newest } = this.window ?? {};
    this.window = { from: Math.min(from, job.createdAt), to: Math.max(to, newest) };
    if (newest < this.options.keptSince) this.counts.old++;
    if (listedAt === null) this.fileTimes.add(job);
    return { job, seenAt: Math.min(listedAt ?? newest, Math.max(newest, this.options.now)), last: true };
  }

  /** Call it only after the spans' jobs are stored. A wrong date in a file must not make the future look recorded. */
  private async writeSpans(spans: readonly Span[]): Promise<void> {
    const { store, now } = this.options;
    if (spans.length > 0)
      await store.write({ spans: spans.map((span) => ({ ...span, to: Math.min(span.to, now) })) });
  }
}

/** Stores the ProwJobs of lists, files and folders. It throws only if the store fails. */
export const importJobs = (inputs: readonly Input[], options: JobImportOptions): Promise<JobImport> =>
  new JobImporter(options).run(inputs);
