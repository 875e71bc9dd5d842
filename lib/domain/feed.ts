import type { ProwConfig } from './prow-config';

/** Something that Berth follows. It retries by itself and reports trouble in its state, never by throwing. */
export interface Feed<State> {
  /** Begins in the background. `onChange` must be cheap: it may be called for every event. */
  start(onChange: () => void): void;
  /** Releases every timer and socket. */
  stop(): void;
  read(): State;
}

export interface ConfigFailure {
  readonly message: string;
  /** The paths or ConfigMap keys that the message names. Show it only to those who may see them all. */
  readonly files: readonly string[];
}

export interface ConfigState {
  /** Null until the first good load, then the last good one. The same object until it changes. */
  readonly config: ProwConfig | null;
  /** Why the latest load failed. */
  readonly error: ConfigFailure | null;
  /** When the main config, and each file as `Place.file` names it, last changed. Absent for Deck. */
  readonly modifiedAt?: { readonly main: number; readonly byFile: ReadonlyMap<string, number> };
  /** The commit that the config says it came from, as a ConfigMap's `VERSION` does. */
  readonly commit?: string | null;
  /** True if `error` is a failure to fetch the config, and no fault in it. */
  readonly unreachable?: boolean;
}

export type ConfigFeed = Feed<ConfigState>;
