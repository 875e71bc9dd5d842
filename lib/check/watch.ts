import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Feed } from '@/lib/domain/feed';
import { messageOf } from '@/lib/domain/input-error';
import { SECOND } from '@/lib/domain/time';
import type { CheckInputs } from './inputs';
import { runRules } from './run-rules';
import { type Listing, listInputs, sameListing } from './listing';
import { createYielder } from './yielding';
import { createFileParser } from './read/all';
import type { CheckState } from './report';

export type { CheckState };
export { findingsOfConfig } from './run-rules';

const MIN_POLL_MS = SECOND;
const MAX_POLL_MS = 30 * SECOND;
/** Rest this many times as long as a look took, so that a large tree costs a small share of a core. */
const REST_FACTOR = 20;
const SETTLE_MS = 250;
const MAX_UNSETTLED = 3;

/** Checks the inputs in the background, and again whenever a file changes. */
export function watchCheck(given: CheckInputs): Feed<CheckState> {
  const inputs = { ...given, baseDir: resolve(given.baseDir ?? '.') };
  const stopper = new AbortController();
  const { signal } = stopper;
  const yieldToEventLoop = createYielder(signal);
  const read = createFileParser();
  let state: CheckState = { report: null, error: null };
  let shown: Listing | null = null;
  let restMs = MIN_POLL_MS;

  async function look(): Promise<Listing> {
    const start = performance.now();
    const listing = await listInputs(inputs, yieldToEventLoop);
    restMs = Math.min(MAX_POLL_MS, Math.max(MIN_POLL_MS, (performance.now() - start) * REST_FACTOR));
    return listing;
  }

  async function refresh(): Promise<CheckState> {
    let listing = await look();
    if (shown && sameListing(listing, shown)) return state.error === null ? state : { ...state, error: null };
    let parsed = await read(listing, yieldToEventLoop);
    // Files read during a write or a symlink swap would raise a false alarm, so look again before telling.
    for (let tries = 0; shown && tries < MAX_UNSETTLED; tries++) {
      await sleep(SETTLE_MS, undefined, { signal });
      const again = await look();
      if (sameListing(again, listing)) break;
      listing = again;
      parsed = await read(listing, yieldToEventLoop);
    }
    const report = await runRules(inputs, listing, parsed, yieldToEventLoop);
    shown = listing;
    return { report, error: null };
  }

  async function follow(onChange: () => void): Promise<void> {
    for (let waitMs = 0; !signal.aborted; waitMs = restMs) {
      const next = await sleep(waitMs, undefined, { signal })
        .then(refresh)
        .catch((error: unknown) => ({ report: state.report, error: messageOf(error) }));
      if (signal.aborted || (next.report === state.report && next.error === state.error)) continue;
      state = next;
      onChange();
    }
  }

  return { start: (onChange) => void follow(onChange), stop: () => stopper.abort(), read: () => state };
}
