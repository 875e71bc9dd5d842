import { onTestFinished } from 'vitest';
import type { Settings } from '@/lib/board/board';
import { BoardStore } from '@/lib/board/store';
import type { CheckState } from '@/lib/check/report';
import { findingsOfConfig } from '@/lib/check/run';
import type { ConfigState, Feed } from '@/lib/domain/feed';
import type { Job } from '@/lib/domain/job';
import type { SourceKind, SourceStatus } from '@/lib/domain/job-source';
import type { ProwConfig } from '@/lib/domain/prow-config';
import { answer } from '@/lib/server/api';
import { NOW, prowConfig } from './builders';

type JobsState = SourceStatus & { readonly jobs: readonly Job[] | null };

interface HandFeed<State> extends Feed<State> {
  set(change: Partial<State>): void;
}

function handFeed<State>(initial: State): HandFeed<State> {
  let state = initial;
  let onChange = (): void => {};
  return {
    start: (listener) => (onChange = listener),
    stop: () => {},
    read: () => state,
    set: (change) => {
      state = { ...state, ...change };
      onChange();
    },
  };
}

export interface Scene {
  readonly jobs: readonly Job[] | null;
  readonly config?: ProwConfig;
  readonly kind?: SourceKind;
  readonly check?: CheckState;
  readonly settings?: Partial<Settings>;
}

export interface TestStore {
  readonly store: BoardStore;
  /** The body of an API route's reply, once every forecast is in. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests match it against literals
  get(target: string): Promise<any>;
  /** Changes the feeds and the clock, and waits for the next board. */
  change(to: { source?: Partial<JobsState>; config?: Partial<ConfigState>; now?: number }): Promise<void>;
}

/** The real store and API over feeds that the test moves by hand. Its clock starts at NOW. */
export function storeOf({
  jobs,
  config = prowConfig(),
  kind = 'kubernetes',
  check,
  settings,
}: Scene): TestStore {
  let now = NOW;
  const source = handFeed<JobsState>({
    jobs,
    observedAt: NOW,
    stale: false,
    partial: kind === 'deck',
    error: null,
    warnings: [],
  });
  const configFeed = handFeed<ConfigState>({ config, error: null });
  const store = new BoardStore({
    source: {
      kind,
      label: 'test',
      start: (listener) => {
        let emitted: readonly Job[] | null = null;
        const emit = (): void => {
          const { jobs } = source.read();
          listener(jobs && jobs !== emitted ? { type: 'relisted', jobs } : { type: 'status' });
          emitted = jobs;
        };
        source.start(emit);
        if (jobs) emit();
      },
      stop: source.stop,
      status: source.read,
    },
    config: configFeed,
    check: handFeed(check ?? { report: findingsOfConfig(config), error: null }),
    settings: { audience: { kind: 'public' }, deckUrl: null, linkToConfig: () => null, ...settings },
    clock: () => now,
    onFault: (error) => {
      throw error;
    },
  });
  store.start();
  onTestFinished(() => store.stop());
  const settled = (): Promise<unknown> => store.board(undefined, 'all').catch(() => null);
  return {
    store,
    get: async (target) => {
      await settled();
      return (await answer(store, target)).body;
    },
    change: async (to) => {
      await settled();
      now = to.now ?? now + 1000;
      const rebuilt = new Promise<void>((resolve) => store.subscribe(resolve));
      source.set(to.source ?? {});
      configFeed.set(to.config ?? {});
      await rebuilt;
    },
  };
}
