import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Feed } from '@/lib/domain/feed';
import { messageOf } from '@/lib/domain/input-error';
import { SECOND } from '@/lib/domain/time';
import type { CheckInputs, RemoteConfig, RemoteInputs, TreeInputs } from './inputs';
import { InputLister, type Listing, sameListing } from './listing';
import { buildModel } from './model';
import { createFileParser } from './read/all';
import type { HidingRules } from './read/files';
import type { CheckState } from './report';
import { runRules } from './run-rules';
import { createYielder } from './yielding';

const MIN_POLL_MS = SECOND;
const MAX_POLL_MS = 30 * SECOND;
/** The pause between polls is this many times as long as a poll, so that a large tree costs a small share of a core. */
const PAUSE_FACTOR = 20;
const SETTLE_MS = 250;
const MAX_SETTLES = 3;

export interface CheckFeed extends Feed<CheckState> {
  /** Cuts the pause between polls short, because the config is known to have changed. */
  pollNow(): void;
}

/** The trees on disk beside a config from elsewhere. `readRemote` gives null until that config has arrived. */
export interface WatchedRemoteInputs extends TreeInputs {
  readonly readRemote: () => RemoteConfig | null;
}

/** Checks the inputs in the background, and again whenever a file changes. */
export function watchCheck(given: CheckInputs | WatchedRemoteInputs): CheckFeed {
  const watched = { ...given, baseDir: resolve(given.baseDir ?? '.') };
  const stopper = new AbortController();
  const { signal } = stopper;
  const yieldToEventLoop = createYielder(signal);
  const lister = new InputLister(yieldToEventLoop);
  const parse = createFileParser();
  let state: CheckState = { report: null, error: null };
  let reported: Listing | null = null;
  let lastGoodHiding: HidingRules | null = null;
  let pauseMs = MIN_POLL_MS;
  let pause = new AbortController();

  function currentInputs(): CheckInputs | RemoteInputs | null {
    if (!('readRemote' in watched)) return watched;
    const remote = watched.readRemote();
    return remote && { ...watched, remote };
  }

  async function list(inputs: CheckInputs | RemoteInputs): Promise<Listing> {
    const start = performance.now();
    const listing = await lister.list(inputs);
    pauseMs = Math.min(MAX_POLL_MS, Math.max(MIN_POLL_MS, (performance.now() - start) * PAUSE_FACTOR));
    return listing;
  }

  async function poll(): Promise<CheckState> {
    const inputs = currentInputs();
    if (!inputs) return state;
    let listing = await list(inputs);
    if (reported && sameListing(listing, reported)) return { ...state, error: null };
    let parsed = await parse(listing, yieldToEventLoop);
    // Files read during a write or a symlink swap would raise a false alarm, so list them again before reporting.
    for (let settles = 0; reported && settles < MAX_SETTLES; settles++) {
      await sleep(SETTLE_MS, undefined, { signal });
      const again = await list(inputs);
      if (sameListing(again, listing)) break;
      listing = again;
      parsed = await parse(listing, yieldToEventLoop);
    }
    const model = await buildModel({ inputs, listing, parsed, lastGoodHiding }, yieldToEventLoop);
    const report = await runRules(model, yieldToEventLoop);
    reported = listing;
    if (model.configLoads) lastGoodHiding = model.hiding;
    return { report, error: null };
  }

  async function follow(onChange: () => void): Promise<void> {
    while (!signal.aborted) {
      // This is renewed before the poll, so that a change during the poll ends the pause after it.
      pause = new AbortController();
      const next = await poll().catch((error: unknown) => ({
        report: state.report,
        error: messageOf(error),
      }));
      if (signal.aborted) return;
      if (next.report !== state.report || next.error !== state.error) {
        state = next;
        onChange();
      }
      await sleep(pauseMs, undefined, { signal: pause.signal }).catch(() => {});
    }
  }

  return {
    start: (onChange) => void follow(onChange),
    stop() {
      stopper.abort();
      pause.abort();
    },
    read: () => state,
    pollNow: () => pause.abort(),
  };
}
