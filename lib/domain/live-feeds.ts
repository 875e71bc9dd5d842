import type { Feed } from './feed';
import type { PodsState } from './pod';

/** What Plank's Lease says. */
export interface PlankState {
  /** Null where Berth cannot tell, and `error` then says why. */
  readonly alive: boolean | null;
  /** The Lease's `renewTime`, which is on Plank's clock. */
  readonly renewedAt: number | null;
  /** For a dead Plank: when it last renewed the Lease, on Berth's clock if Berth saw that happen. */
  readonly downSince: number | null;
  readonly error: string | null;
  /** True until the first verdict or failure. */
  readonly loading: boolean;
}

export const unknownPlank = (error: string): PlankState => ({
  alive: null,
  renewedAt: null,
  downSince: null,
  error,
  loading: false,
});

/** One answer of boskos's `/metric`. */
export interface PoolMetric {
  /** How many resources are in each state. */
  readonly states: Readonly<Record<string, number>>;
  /** How many each owner holds. An owner can name a hidden job, so none is ever shown. */
  readonly owners: ReadonlyMap<string, number>;
  readonly observedAt: number;
}

/** Both are null until the first answer or failure. */
export interface PoolState {
  readonly metric: PoolMetric | null;
  readonly error: string | null;
}

/** A feed whose subject depends on the config. `follow` names it, and is cheap to call again with the same. */
export interface ConfiguredFeed<State, Subject> extends Feed<State> {
  follow(subject: Subject): void;
}

/** The feeds that know only the present. Each is optional, and one that fails takes only its own facts away. */
export interface LiveFeeds {
  readonly pods?: ConfiguredFeed<PodsState, void>;
  /** Follows a namespace. */
  readonly plank?: ConfiguredFeed<PlankState, string>;
  /** Follows some resource types, and gives the state of each. */
  readonly boskos?: ConfiguredFeed<ReadonlyMap<string, PoolState>, readonly string[]>;
}
