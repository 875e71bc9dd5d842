import { isDeepStrictEqual } from 'node:util';
import type { ConfigFeed } from '@/lib/domain/feed';
import { isPlankJob, isTriggered } from '@/lib/domain/job';
import type { JobSource, SourceStatus } from '@/lib/domain/job-source';
import type { ProwConfig } from '@/lib/domain/prow-config';
import { type JobsById, changesBetween, statusEmitter } from '../changes';
import { deckAddress } from './address';
import { loadConfig } from './config';
import { type DeckJobs, EMPTY_FEED, loadJobs } from './jobs';
import { type Polled, Poller } from './poller';
import { TIMING, type Timing } from './timing';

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
  const jobs = new Poller<DeckJobs>(
    (previous, signal) => loadJobs({ address, timing, signal }, previous),
    timing.jobsEveryMs,
    timing,
  );
  const config = new Poller<ProwConfig>(
    async (previous, signal) => {
      const fresh = await loadConfig({ address, timing, signal });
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
    if (unknown.every((queue) => lookedUp.has(queue)) || config.hurry()) lookedUp = new Set(unknown);
  };

  const status = (): SourceStatus => statusOf(jobs.state);
  return {
    source: {
      kind: 'deck',
      label: address.host,
      start(listener) {
        const emitStatus = statusEmitter(status, listener);
        let emitted: JobsById | null = null;
        jobs.start(() => {
          const latest = jobs.state.value?.byId;
          if (latest && latest !== emitted) {
            lookUpUnknownQueues();
            for (const change of changesBetween(emitted, latest)) listener(change);
            emitted = latest;
          }
          emitStatus();
        });
      },
      stop: () => jobs.stop(),
      status,
    },
    config: {
      start: (onChange) => config.start(onChange),
      stop: () => config.stop(),
      read: () => ({
        config: config.state.value,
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

function statusOf({ value, askedAt, error, overdue }: Polled<DeckJobs>): SourceStatus {
  if (value === null) return { observedAt: null, stale: false, partial: true, error, warnings: [] };
  const isEmpty = value.byId.size === 0;
  return {
    observedAt: askedAt,
    stale: error !== null || overdue || isEmpty,
    partial: true,
    error,
    warnings: isEmpty ? [`${EMPTY_FEED}. Jobs may be running or waiting.`] : value.warnings,
  };
}
