import { hash } from 'node:crypto';
import { accessSync, constants, existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { InputError } from '@/lib/domain/input-error';
import type { ProwConfig } from '@/lib/domain/prow-config';
import { DAY, SECOND } from '@/lib/domain/time';
import { IN_MEMORY, type StoreLocation, parseLocation } from '@/lib/history/location';
import { findCommits } from '@/lib/import/find-commits';
import type { HistoryOptions, OpenedStore } from '@/lib/instance/instance-history';
import { withSubjects } from './commit-subjects';
import type { OpenedFeeds } from './feeds';
import type { Flags } from './flags';
import { type ThreadedStore, type WorkerSetup, threadedStore } from './store-thread';

export const DEFAULT_KEEP = 400 * DAY;
/** Reads share the writer's thread, so a server soon gives up on a lock and tries again later. */
const LOCK_WAIT = 2 * SECOND;
/** How long to look for the commit behind a capacity. A server does that in the background, and a command waits. */
const COMMIT_SEARCH = { server: 30 * SECOND, command: 3 * SECOND };

export type HistoryChoice = StoreLocation | 'off' | 'default';

export function historyChoice({ history, keep }: Flags): HistoryChoice {
  if (history === undefined) return 'default';
  if (history.trim().toLowerCase() !== 'off') return parseLocation(history.trim());
  if (keep !== undefined)
    throw new InputError('--keep says how long the history keeps runs, and --history is off.');
  return 'off';
}

/** One file for each Deck, and for each namespace of each cluster. */
function defaultLocation(
  { source }: OpenedFeeds,
  { fromDeck = '' }: Flags,
  namespace: string,
): StoreLocation {
  const given = process.env.XDG_STATE_HOME;
  const state = given && isAbsolute(given) ? given : join(homedir(), '.local/state');
  const path = URL.parse(fromDeck)?.pathname.replace(/\/(prowjobs\.js|config)?$/, '') ?? '';
  const identity = source.kind === 'deck' ? `${source.label}${path}` : `${source.label} ${namespace}`;
  const readable = identity
    .replace(/^https?:\/\//, '')
    .replace(/[^\w.]+/g, '-')
    .slice(0, 80);
  const address = join(state, 'berth', `${readable}-${hash('sha256', identity).slice(0, 8)}.db`);
  return { kind: 'sqlite', address, label: address };
}

function whyUnwritable({ address }: StoreLocation): string | null {
  try {
    mkdirSync(dirname(address), { recursive: true, mode: 0o700 });
    for (const path of [dirname(address), address].filter(existsSync)) accessSync(path, constants.W_OK);
    return null;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code ?? 'unknown error';
  }
}

/** `onNoHistory` is given by the command that writes the history. All others only read it. */
export function historyOptions(
  flags: Flags,
  choice: HistoryChoice,
  feeds: OpenedFeeds,
  onNoHistory?: (reason: string) => void,
  onStore?: (store: ThreadedStore) => void,
): HistoryOptions {
  // Its jobs would be mixed with a real Prow's, and its config would decide which of those are hidden.
  if (feeds.source.kind === 'demo' && typeof choice === 'object') {
    throw new InputError(
      flags.demo
        ? '--demo has a history of its own. Leave out --history.'
        : '--history needs the Prow that it belongs to. Add --from-deck, --prowjobs or the config flags of a cluster.',
    );
  }
  const writable = onNoHistory !== undefined;
  const start = (setup: WorkerSetup): OpenedStore['store'] => {
    const threaded = threadedStore(setup);
    onStore?.(threaded);
    return threaded.store;
  };
  const open = (location: StoreLocation): OpenedStore => ({
    store: start({ location, writable, lockWaitMs: LOCK_WAIT }),
    label: location.label,
    keepMs: writable ? (flags.keep ?? DEFAULT_KEEP) : null,
    informsForecasts: true,
  });

  function openStore(namespace: string): OpenedStore | null {
    if (choice !== 'default') return choice === 'off' ? null : open(choice);
    if (feeds.source.kind === 'file') return null;
    if (feeds.source.kind === 'demo') {
      const store = start({ demo: feeds.config.read().config as ProwConfig });
      // The demo's month takes seconds to simulate, so only a question about it sets that off.
      return { store, label: IN_MEMORY.label, keepMs: null, informsForecasts: false };
    }
    const location = defaultLocation(feeds, flags, namespace);
    if (!writable) return existsSync(location.address) ? open(location) : null;
    const code = whyUnwritable(location);
    if (code === null) return open(location);
    onNoHistory(
      `Berth goes on without history, as it cannot write ${location.label} (${code}). ` +
        'Give --history a place that it can write, or off.',
    );
    return null;
  }

  // The demo's files lie in Berth's own repository, whose commits say nothing about its queues.
  const inputs = feeds.source.kind === 'demo' ? null : feeds.inputs;
  if (!inputs) return { openStore };
  const timeoutMs = writable ? COMMIT_SEARCH.server : COMMIT_SEARCH.command;
  return {
    openStore,
    findCommits: async (queues) =>
      withSubjects(await findCommits(inputs, queues, timeoutMs), feeds.check.read().report),
  };
}
