import { InputError } from '@/lib/domain/input-error';
import type { LiveFeeds } from '@/lib/domain/live-feeds';
import { UNTIL_DONE } from '@/lib/instance/forecast-cache';
import { Instance } from '@/lib/instance/instance';
import { VisibleProw } from '@/lib/visibility/visible-prow';
import { type OpenedFeeds, openFeeds } from './feeds';
import type { Flags } from './flags';
import { historyChoice, historyOptions } from './open-history';
import type { SimulationSetup, SimulationThread } from './simulation-thread';
import { audienceOf, settingsOf } from './settings';
import { demoLines, screenOf, textOf } from './terminal';

/** Long enough to see that an old Lease is not being renewed. */
const LIVE_FEEDS_WAIT_MS = 8000;

export interface Opening {
  readonly onFault: (error: unknown) => void;
  /** Given by the one command that writes the history. It hears why there will be none. */
  readonly onNoHistory?: (reason: string) => void;
  /** Given by the one command that runs for long enough to be worth a second thread. */
  readonly startCopy?: (setup: SimulationSetup) => SimulationThread;
  /** Stands in for the feeds that the flags name. */
  readonly feeds?: OpenedFeeds;
}

export async function openInstance(
  flags: Flags,
  { onFault, onNoHistory, startCopy, feeds: given }: Opening,
): Promise<Instance> {
  // Bad flags are refused before anything is read.
  audienceOf(flags);
  const choice = historyChoice(flags);
  const opened = given ?? (await openFeeds(flags));
  const { source, config, check, live = {}, deckUrl, inputs } = opened;
  const copy = startCopy?.({
    flags,
    inputs,
    deckUrl,
    source: { kind: source.kind, label: source.label },
    liveFeeds: (Object.keys(live) as (keyof LiveFeeds)[]).filter((name) => live[name]),
  });
  const instance = new Instance({
    source,
    config,
    check,
    live,
    copy,
    settings: settingsOf({ flags, inputs, deckUrl }),
    history: historyOptions(flags, choice, opened, onNoHistory, (store) => copy?.useStore(store)),
    at: flags.at,
    onFault,
  });
  instance.start();
  return instance;
}

/** Opens the instance, and waits for its first full view and the check of its config. A failure ends the wait. */
export async function readyInstance(flags: Flags, feeds?: OpenedFeeds): Promise<Instance> {
  const onFault = (error: unknown): never => {
    throw error;
  };
  const instance = await openInstance(flags, { onFault, feeds });
  // This comes before any answer, as "not found" in the demo says nothing of a real job.
  if (instance.identity().kind === 'demo') process.stderr.write(textOf(demoLines(screenOf(process.stderr))));
  await new Promise<void>((resolve, reject) => {
    const checkHealth = (): void => {
      const { ready, checked, sourceError, configError } = instance.health();
      const failure = sourceError ?? configError;
      if (ready && checked) resolve();
      else if (!ready && failure) reject(new InputError(failure));
    };
    instance.subscribe(checkHealth);
    checkHealth();
  });
  await instance.openHistory(true);
  return instance;
}

/** Waits until pods, Plank's Lease and boskos have each answered or failed. What is later than that reads as unknown. */
async function waitForLiveFeeds(instance: Instance): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  await new Promise<void>((resolve) => {
    const check = (): void => void (instance.liveFeedsAreLoading() || resolve());
    timer = setTimeout(resolve, LIVE_FEEDS_WAIT_MS);
    instance.subscribe(check);
    check();
  });
  clearTimeout(timer);
}

/** One snapshot, whose answers wait for all their forecasts. */
export async function readOnce(flags: Flags, feeds?: OpenedFeeds): Promise<VisibleProw> {
  const instance = await readyInstance(flags, feeds);
  await waitForLiveFeeds(instance);
  instance.freeze();
  return new VisibleProw(await instance.snapshot(), UNTIL_DONE);
}
