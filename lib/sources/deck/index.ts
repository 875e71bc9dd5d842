import { isDeepStrictEqual } from 'node:util';
import { commitIn } from '@/lib/domain/commit';
import type { ConfigFeed } from '@/lib/domain/feed';
import { isPlankJob, isTriggered } from '@/lib/domain/job';
import type { JobSource, SourceStatus } from '@/lib/domain/job-source';
import type { ProwConfig } from '@/lib/domain/prow-config';
import { type JobsById, statusEmitter } from '../changes';
import { ClockSkew } from '../clock-skew';
import { type PollState, Poller } from '../http/poller';
import { deckAddress } from './address';
import { loadConfig } from './config';
import { type DeckJobs, EMPTY_LIST, loadJobs } from './jobs';
import { TIMING, type Timing } from './timing';

const VERSION_KEY = 'config_version_sha:';

export interface DeckOptions {
  readonly url: string;
  readonly tokenFile?: string;
}

/** Jobs and config from a Deck's public pages. Throws an InputError for a bad URL or token file. */
export function deckFeeds(
  { url, tokenFile }: DeckOptions,
  timing: Timing = TIMING,
): { source: JobSource; config: ConfigFeed } {
  const address = deckAddress(url, tokenFile);
  const skew = new ClockSkew('deck');
  const jobs = new Poller<DeckJobs>(
    async (previous, signal) => {
      const fresh = await loadJobs(
        { address, timing, signal, onClock: (offset) => skew.sawReply(offset) },
        previous,
      );
      skew.sawList(fresh.byId.values());
      return fresh;
    },
    timing.jobsEveryMs,
    timing,
  );
  let commit: string | null = null;
  const config = new Poller<ProwConfig>(
    async (previous, signal) => {
      let version: string | undefined;
      const onLine = (line: string): void => {
        if (line.startsWith(VERSION_KEY)) version = line.slice(VERSION_KEY.length);
      };
      const fresh = await loadConfig({ address, timing, signal }, onLine);
      commit = commitIn(version);
      return previous && isDeepStrictEqual(previous, fresh) ? previous : fresh;
    },
    timing.configEveryMs,
    timing,
  );

  // A queue's first job can arrive before the next config poll, and must not be called undefined for long.
  let lookedUp: ReadonlySet<string> = new Set();
  const lookUpUnknownQueues = (): void => {
    if (!jobs.state.value || !config.state.value) return;
    const unknown = unknownQueues(jobs.state.value.byId, config.state.value);
    if (unknown.every((queue) => lookedUp.has(queue)) || config.pollNow()) lookedUp = new Set(unknown);
  };

  let configInUse = false;
  let emitStatus = (): void => {};
  const status = (): SourceStatus => {
    const current = statusOf(jobs.state, skew.warnings());
    // While the config loads, a command takes any error for a failure, and a frozen list can still be shown.
    return configInUse && config.state.value === null ? { ...current, error: jobs.state.error } : current;
  };
  return {
    source: {
      kind: 'deck',
      label: address.host,
      start(listener) {
        emitStatus = statusEmitter(status, listener);
        let emitted: DeckJobs | null = null;
        jobs.start(() => {
          const latest = jobs.state.value;
          if (latest && latest !== emitted) {
            lookUpUnknownQueues();
            for (const change of latest.changes) listener(change);
            emitted = latest;
          }
          emitStatus();
        });
      },
      stop: () => jobs.stop(),
      status,
    },
    config: {
      start(onChange) {
        configInUse = true;
        config.start(() => {
          onChange();
          emitStatus();
        });
      },
      stop: () => config.stop(),
      read: () => ({
        config: config.state.value,
        commit,
        error: config.state.error === null ? null : { message: config.state.error, files: [] },
        unreachable: config.state.error !== null,
      }),
    },
  };
}

function unknownQueues(jobs: JobsById, { namespace, queues }: ProwConfig): string[] {
  return [...jobs.values()]
    .filter((job) => isTriggered(job) && isPlankJob(job, namespace))
    .flatMap(({ queue }) => (queue === null || queues.has(queue) ? [] : [queue]));
}

function statusOf(
  { value, requestedAt, error, overdue }: PollState<DeckJobs>,
  clockWarnings: readonly string[],
): SourceStatus {
  if (value === null) return { observedAt: null, stale: false, partial: true, error, warnings: [] };
  const isEmpty = value.byId.size === 0;
  return {
    observedAt: value.freeze?.since ?? requestedAt,
    stale: error !== null || overdue || isEmpty || value.freeze !== null,
    partial: true,
    error: error ?? value.freeze?.error ?? null,
    warnings: [
      ...(isEmpty ? [`${EMPTY_LIST}. Jobs may be running or waiting.`] : value.warnings),
      ...clockWarnings,
    ],
  };
}
