import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { SECOND } from '@/lib/domain/time';
import type { Chunks } from '../chunks';
import { retryDelayMs } from '../http/back-off';
import type { GetOptions } from '../http/client';
import { StatusError, hasStatus, retryAfterOf } from '../http/errors';
import type { Cluster } from './connect';
import { GONE, type ResourceDescription, WatchEndedEarlyError, describeError } from './errors';
import { Freshness } from './freshness';
import type { WatchSettings } from './settings';
import { type KubeObject, type Page, readEvents, readPage, type WatchEvent } from './responses';

const CATCH_UP_SECONDS = 1;
const HEALTH_CHECK_MS = 100;

export interface CollectionOptions<Item> extends ResourceDescription, Pick<GetOptions, 'onClock'> {
  readonly path: string;
  readonly selector?: Readonly<Record<string, string>>;
  /** Keeps the little that is needed of an object. */
  readonly trim: (object: KubeObject) => Item;
  /** Awaited whenever the collection is seen to be empty, and before that is first shown. */
  readonly whenEmpty?: (signal: AbortSignal) => Promise<void>;
}

interface Health {
  readonly observedAt: number | null;
  readonly stale: boolean;
  readonly error: string | null;
}

export type CollectionEvent<Item> =
  /** `before` is undefined for a new item, and `after` for a deleted one. */
  | {
      readonly type: 'item';
      readonly name: string;
      readonly before: Item | undefined;
      readonly after: Item | undefined;
    }
  | { readonly type: 'relisted'; readonly items: ReadonlyMap<string, Item> }
  | { readonly type: 'health' };

/** A live copy of one Kubernetes collection: a paged list, then one short watch after another. */
export class WatchedCollection<Item> {
  /** By name. Null until the first whole list. */
  items: Map<string, Item> | null = null;
  /** Rises whenever `items` changes. */
  revision = 0;

  /** The resource version to watch from. Null when a list is needed. */
  private version: string | null = null;
  private listener: (event: CollectionEvent<Item>) => void = () => {};
  private readonly freshness: Freshness;
  private readonly running = new AbortController();

  constructor(
    private readonly cluster: Cluster,
    private readonly options: CollectionOptions<Item>,
    private readonly settings: WatchSettings,
  ) {
    this.freshness = new Freshness(settings);
  }

  start(listener: (event: CollectionEvent<Item>) => void): void {
    this.listener = listener;
    // Staleness comes with time alone, so no event announces it.
    let reported: string | null = null;
    const ticker = setInterval(() => {
      const { error } = this.health();
      if (error === reported) return;
      reported = error;
      listener({ type: 'health' });
    }, HEALTH_CHECK_MS);
    this.running.signal.addEventListener('abort', () => clearInterval(ticker));
    void this.follow();
  }

  stop(): void {
    this.running.abort();
  }

  health(): Health {
    const stale = this.freshness.isStale(Date.now());
    const failure = this.failure();
    const error = failure && describeError(failure, this.options, this.cluster.host);
    return { observedAt: this.freshness.observedAt, stale, error };
  }

  /** The error that `health` describes. */
  failure(): Error | null {
    return this.freshness.errorToShow(Date.now());
  }

  private async follow(): Promise<void> {
    const { signal } = this.running;
    let relisted = false;
    for (let failures = 0; !signal.aborted;) {
      try {
        if (this.version === null) await this.list();
        if (this.freshness.mayBeBehind(Date.now())) await this.catchUp();
        else await this.watchLive();
        // Only a watch resets this, so that a server that lists but cannot watch still gets a back-off.
        failures = 0;
        relisted = false;
        if (this.items?.size === 0) await this.options.whenEmpty?.(signal);
      } catch (error) {
        if (signal.aborted) return;
        if (hasStatus(error, GONE)) {
          this.version = null;
          // The server is back, so the first 410 does not wait out the back-off that the outage built up.
          if (!relisted) failures = 0;
          relisted = true;
        }
        this.freshness.fail(error as Error, Date.now());
        const pause = retryDelayMs(this.settings, ++failures, retryAfterOf(error));
        await sleep(pause, null, { signal }).catch(() => {});
      }
    }
  }

  /** Builds the new copy aside, so that no reader sees half of it. */
  private async list(): Promise<void> {
    // Kubernetes serves every page from the snapshot that the first one took.
    const asOf = Date.now();
    const items = new Map<string, Item>();
    let changed = false;
    let page: Page | undefined;
    do {
      page = await this.page(this.settings.pageSize, page?.metadata.continue);
      for (const object of page.items ?? []) changed = this.put(object, items) || changed;
    } while (page.metadata.continue);
    if (items.size === 0) await this.options.whenEmpty?.(this.running.signal);
    this.running.signal.throwIfAborted();

    this.version = page.metadata.resourceVersion;
    this.freshness.confirm(asOf);
    if (!changed && items.size === this.items?.size) return;
    this.items = items;
    this.emit({ type: 'relisted', items });
  }

  private async watchLive(): Promise<void> {
    const confirm = (): void => this.freshness.confirm(Date.now());
    await this.watch(this.settings.watchSeconds, confirm);
    confirm();
  }

  /**
   * Replays missed changes without another list. The server does not mark their end, so this goes on until
   * it passes the version that was newest when it began, or a whole watch brings nothing.
   */
  private async catchUp(): Promise<void> {
    const asOf = Date.now();
    const newest = Number((await this.page(1)).metadata.resourceVersion);
    // After etcd is restored from a backup, a watch from the future would stay silent for ever.
    if (newest < Number(this.version)) throw new StatusError(GONE);
    let changes;
    do changes = await this.watch(CATCH_UP_SECONDS);
    while (changes > 0 && !(Number(this.version) >= newest));
    this.freshness.confirm(changes === 0 ? Date.now() : asOf);
  }

  /** Applies events until the server ends the watch on time, and counts the changes among them. */
  private async watch(seconds: number, onEvent?: () => void): Promise<number> {
    const began = performance.now();
    const query = {
      watch: 'true',
      resourceVersion: this.version ?? '',
      allowWatchBookmarks: 'true',
      timeoutSeconds: String(seconds),
    };
    let changes = 0;
    await this.get(query, seconds * SECOND + this.settings.watchSlackMs, (body) =>
      readEvents(body, (event) => {
        if (event.type !== 'BOOKMARK') changes++;
        onEvent?.();
        this.apply(event);
      }),
    );
    // An early end proves nothing, and reconnecting at once would be a hot loop.
    if (performance.now() - began < (seconds * SECOND) / 2) throw new WatchEndedEarlyError();
    return changes;
  }

  private apply({ type, object }: WatchEvent): void {
    this.version = object.metadata.resourceVersion ?? this.version;
    if (type === 'BOOKMARK' || this.items === null) return;
    const name = nameOf(object);
    const before = this.items.get(name);
    const changed = type === 'DELETED' ? this.items.delete(name) : this.put(object, this.items);
    if (changed) this.emit({ type: 'item', name, before, after: this.items.get(name) });
  }

  /** Says whether the object differs from the copy's. If not, the old item is kept, and with it its identity. */
  private put(object: KubeObject, into: Map<string, Item>): boolean {
    const name = nameOf(object);
    const known = this.items?.get(name);
    const item = this.options.trim(object);
    const same = known !== undefined && isDeepStrictEqual(known, item);
    into.set(name, same ? known : item);
    return !same;
  }

  private emit(event: CollectionEvent<Item>): void {
    this.revision++;
    if (!this.running.signal.aborted) this.listener(event);
  }

  private page(limit: number, token?: string): Promise<Page> {
    const query = { limit: String(limit), ...(token && { continue: token }) };
    return this.get(query, this.settings.listSilenceMs, readPage);
  }

  private get<Value>(
    query: Record<string, string>,
    silenceMs: number,
    read: (body: Chunks) => Promise<Value>,
  ): Promise<Value> {
    const { path, selector, onClock } = this.options;
    const search = new URLSearchParams({ ...selector, ...query });
    return this.cluster.get(`${path}?${search}`, { signal: this.running.signal, silenceMs, onClock }, read);
  }
}

const nameOf = (object: KubeObject): string => object.metadata.name ?? '';
