import { findingsOfConfig, runCheck } from '@/lib/check/run';
import { mergeConfig } from '@/lib/config/merge';
import { watchConfig } from '@/lib/config/watch';
import type { Feed } from '@/lib/domain/feed';
import { InputError, messageOf } from '@/lib/domain/input-error';
import type { JobSource } from '@/lib/domain/job-source';
import type { ProwConfig } from '@/lib/domain/prow-config';
import { SECOND } from '@/lib/domain/time';
import type { StoreLocation } from '@/lib/history/location';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { configInputs } from './config-inputs';
import type { OpenedFeeds } from './feeds';
import type { Flags } from './flags';
import { historyChoice } from './open-history';
import { readOnce } from './open-instance';
import { storeOnThread } from './store-thread';

const NO_CONFIG =
  'This history has no config on record, so deck.hidden_repos hides nothing here. Add --config-path to apply it.';

const fixedFeed = <State>(state: State): Feed<State> => ({
  start: () => {},
  stop: () => {},
  read: () => state,
});

/** A Prow with no jobs of its own, whose past is all in the store. */
async function feedsOfStore(flags: Flags, location: StoreLocation): Promise<OpenedFeeds> {
  const store = storeOnThread({ location, writable: false, lockWaitMs: 5 * SECOND });
  const { namespace, hiddenRepos } = await store
    .catalog()
    .catch((error: unknown) => {
      throw new InputError(`The history in ${location.label} cannot be read: ${messageOf(error)}`);
    })
    .finally(() => store.close());
  const inputs = configInputs(flags);
  const given = inputs && watchConfig(inputs).read().config;
  const empty = mergeConfig({ path: 'config', bytes: Buffer.from('plank: {}') }, []);
  const config: ProwConfig = {
    ...empty,
    // Another Prow's config must not decide what is hidden, and the store refuses one of another namespace.
    namespace: given?.namespace ?? namespace ?? empty.namespace,
    hiddenRepos: given?.hiddenRepos ?? hiddenRepos ?? [],
    tenantRules: given?.tenantRules ?? [],
  };
  // The job tree says which repositories and jobs a commit must not name.
  const report = inputs ? await runCheck(inputs) : findingsOfConfig(config);
  const warnings = given || hiddenRepos ? [] : [NO_CONFIG];
  const status = { observedAt: Date.now(), stale: false, partial: false, error: null, warnings };
  const source: JobSource = {
    kind: 'file',
    label: location.label,
    start: (listener) => listener({ type: 'relisted', jobs: [] }),
    stop: () => {},
    status: () => status,
  };
  return {
    source,
    config: fixedFeed({ config, error: null }),
    check: fixedFeed({ report, error: null }),
    deckUrl: flags.deckUrl ?? null,
    inputs: null,
  };
}

/** For a command about the past. Given `--history` and no source it reads the store alone, which must then open. */
export async function readPast(flags: Flags): Promise<VisibleProw> {
  const choice = historyChoice(flags);
  const { demo, prowjobs, fromDeck, kubeconfig, context, configMap } = flags;
  const alone =
    typeof choice === 'object' && !(demo || prowjobs || fromDeck || kubeconfig || context || configMap);
  const prow = await readOnce(flags, alone ? await feedsOfStore(flags, choice) : undefined);
  if (typeof choice === 'object' && prow.store?.cause)
    throw new InputError(`The history in ${choice.label} cannot be read: ${prow.store.cause}`);
  return prow;
}
