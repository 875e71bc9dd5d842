import { InputError, messageOf } from '@/lib/domain/input-error';
import { SECOND } from '@/lib/domain/time';
import type { Catalog, HistoryStore } from './store';

const LONGEST_READ = 60 * SECOND;

/** A question about the past that cannot be answered now. An answer without the store would look like a quiet day. */
export class HistoryUnavailable extends InputError {}

/** How the store is doing. Each failure is the end of a sentence. */
export interface StoreStatus {
  readonly label: string;
  /** `behind`: it can be read, and not written. `unavailable`: it cannot be read. */
  readonly state: 'opening' | 'current' | 'behind' | 'unavailable';
  readonly cause: string | null;
}

/** A store with its catalog and its health. Once a read has failed, nothing waits for it until it has recovered. */
export class StoreConnection {
  /** Null unless the store can be read. */
  catalog: Catalog | null = null;
  status: StoreStatus;

  constructor(
    readonly store: HistoryStore,
    label: string,
    private readonly onChange: () => void,
    private readonly onReadFailure: (cause: string) => void = () => {},
  ) {
    this.status = { label, state: 'opening', cause: null };
  }

  async read<Result>(ask: (store: HistoryStore) => Promise<Result>): Promise<Result> {
    let timer: NodeJS.Timeout | undefined;
    const timeUp = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new Error('it does not answer.')), LONGEST_READ);
    });
    try {
      return await Promise.race([ask(this.store), timeUp]);
    } catch (error) {
      this.update(null, messageOf(error));
      this.onReadFailure(messageOf(error));
      throw new HistoryUnavailable(`The history in ${this.status.label} cannot be read: ${messageOf(error)}`);
    } finally {
      clearTimeout(timer);
    }
  }

  /** `catalog` is null if the store cannot be read, and `cause` is null if nothing is wrong. */
  update(catalog: Catalog | null, cause: string | null): void {
    const state = !catalog ? 'unavailable' : cause ? 'behind' : 'current';
    const changed =
      state !== this.status.state ||
      cause !== this.status.cause ||
      catalog?.entries.length !== this.catalog?.entries.length ||
      catalog?.spans.length !== this.catalog?.spans.length;
    this.catalog = catalog;
    if (!changed) return;
    this.status = { ...this.status, state, cause };
    this.onChange();
  }
}
