import { onTestFinished } from 'vitest';
import type { CheckState } from '@/lib/check/report';
import { findingsOfConfig } from '@/lib/check/run';
import type { ConfigState, Feed } from '@/lib/domain/feed';
import type { Job } from '@/lib/domain/job';
import type { JobChange, SourceEvent, SourceKind, SourceStatus } from '@/lib/domain/job-source';
import type { ProwConfig } from '@/lib/domain/prow-config';
import { UNTIL_DONE } from '@/lib/instance/forecast-cache';
import { Instance, type InstanceOptions } from '@/lib/instance/instance';
import type { Settings } from '@/lib/instance/snapshot';
import { Answers } from '@/lib/server/answers';
import { createApi } from '@/lib/server/api';
import { NOW, prowConfig } from './builders';

interface ManualFeed<State> extends Feed<State> {
  set(change: Partial<State>): void;
}

function manualFeed<State>(initial: State): ManualFeed<State> {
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

export interface Setup
  extends Pick<InstanceOptions, 'at' | 'history' | 'live' | 'copy'>, Pick<ConfigState, 'modifiedAt'> {
  /** Null for a source that has not listed its jobs yet. */
  readonly jobs: readonly Job[] | null;
  readonly config?: ProwConfig;
  readonly kind?: SourceKind;
  readonly now?: number;
  /** By default, that of whichever config is the latest. */
  readonly check?: CheckState;
  readonly settings?: Partial<Settings>;
}

export interface Change {
  /** Given `jobs`, the source lists them all again. */
  readonly source?: Partial<SourceStatus> & { readonly jobs?: readonly Job[] };
  readonly events?: readonly JobChange[];
  readonly config?: Partial<ConfigState>;
  readonly check?: CheckState;
  readonly now?: number;
}

export interface TestInstance {
  readonly instance: Instance;
  /** The body of an API route's reply, once every forecast in it is in. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests match it against literals
  get(target: string): Promise<any>;
  /** Changes the feeds and the clock, and waits for the next snapshot. */
  change(to: Change): Promise<void>;
}

const checkOf = (config: ProwConfig): CheckState => ({ report: findingsOfConfig(config), error: null });

/** The real instance and API over feeds that the test moves by hand. By default its clock starts at NOW. */
export function instanceOf(setup: Setup): TestInstance {
  const { jobs, config = prowConfig(), kind = 'kubernetes', settings, at, modifiedAt } = setup;
  let now = setup.now ?? NOW;
  let status: SourceStatus = {
    observedAt: now,
    stale: false,
    partial: kind === 'deck',
    error: null,
    warnings: [],
  };
  let emit: (event: SourceEvent) => void = () => {};
  const configFeed = manualFeed<ConfigState>({ config, error: null, modifiedAt });
  const checkFeed = manualFeed(setup.check ?? checkOf(config));
  const onFault = (error: unknown): never => {
    throw error;
  };
  const instance = new Instance({
    source: {
      kind,
      label: 'test',
      start: (listener) => {
        emit = listener;
        if (jobs) emit({ type: 'relisted', jobs });
      },
      stop: () => {},
      status: () => status,
    },
    config: configFeed,
    check: checkFeed,
    settings: {
      name: null,
      audience: { kind: 'public' },
      deckUrl: null,
      linkToConfig: () => null,
      linkToCommit: () => null,
      ...settings,
    },
    at,
    history: setup.history,
    live: setup.live,
    copy: setup.copy,
    clock: () => now,
    onFault,
  });
  instance.start();
  onTestFinished(() => instance.stop());
  const api = createApi(new Answers(instance, { onFault, forecastWait: UNTIL_DONE }), onFault);
  return {
    instance,
    get: async (target) => (await api.request(target)).json(),
    change: async ({ source: { jobs: listed, ...newStatus } = {}, events = [], ...to }) => {
      now = to.now ?? now + 1000;
      status = { ...status, ...newStatus };
      const published = new Promise<void>((resolve) => instance.subscribe(() => resolve()));
      emit(listed ? { type: 'relisted', jobs: listed } : { type: 'status' });
      for (const event of events) emit(event);
      configFeed.set(to.config ?? {});
      checkFeed.set(to.check ?? (to.config?.config && !setup.check ? checkOf(to.config.config) : {}));
      await published;
    },
  };
}
