import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { toConfigFailure } from '@/lib/config/config-error';
import { type MemoryFile, memoryFile } from '@/lib/config/input-file';
import { type ConfigMapFiles, supplementalKeys } from '@/lib/config/load';
import { inMountOrder } from '@/lib/config/manifest';
import { mergeConfig } from '@/lib/config/merge';
import { MAIN_CONFIG_KEY } from '@/lib/config/parts';
import { commitIn } from '@/lib/domain/commit';
import type { ConfigFeed, ConfigState } from '@/lib/domain/feed';
import { InputError } from '@/lib/domain/input-error';
import { count } from '@/lib/domain/words';
import type { Cluster } from './connect';
import { WatchedCollection } from './watched-collection';
import { DEFAULT_WATCH_SETTINGS, type WatchSettings } from './settings';

const MAIN_KEY = 'config.yaml';

export interface ConfigMapOptions {
  readonly name: string;
  readonly namespace: string;
  readonly supplementalSuffix: string;
}

const keys = z.record(z.string(), z.string()).nullish();
const time = z.string().nullish();
const contentsSchema = z.object({
  metadata: z.object({ creationTimestamp: time, managedFields: z.array(z.object({ time })).nullish() }),
  data: keys,
  binaryData: keys,
});
type Contents = z.infer<typeof contentsSchema>;

export interface ConfigMapFeed extends ConfigFeed {
  /** The keys as last seen, whether or not they load. Null until the ConfigMap is seen with a main config. */
  files(): ConfigMapFiles | null;
}

/** Follows the ConfigMap that Plank mounts. */
export function configMapFeed(
  cluster: Cluster,
  options: ConfigMapOptions,
  settings: WatchSettings = DEFAULT_WATCH_SETTINGS,
): ConfigMapFeed {
  const { name, namespace, supplementalSuffix } = options;
  const title = `ConfigMap "${name}" in namespace "${namespace}" of cluster ${cluster.host}`;
  const collection = new WatchedCollection(
    cluster,
    {
      path: `/api/v1/namespaces/${encodeURIComponent(namespace)}/configmaps`,
      // With this selector, a Role that names just this ConfigMap allows the list and the watch.
      selector: { fieldSelector: `metadata.name=${name.replace(/[\\,=]/g, '\\$&')}` },
      namespace,
      what: `ConfigMap "${name}"`,
      resource: 'configmaps',
      notFound:
        'the server has no ConfigMaps (404 Not Found). Check that the address is a Kubernetes API server.',
      trim: (object) => contentsSchema.parse(object),
    },
    settings,
  );

  let loaded: ConfigState = { config: null, error: null };
  let loadedRevision = 0;
  let files: ConfigMapFiles | null = null;

  function load(contents: Contents | undefined): ConfigState {
    const failed = (message: string, named: readonly string[] = []): ConfigState => ({
      ...loaded,
      error: { message, files: named },
    });
    if (!contents) return failed(`There is no ${title}. Check --config-map and --namespace.`);
    try {
      files = filesOf(contents, supplementalSuffix);
      const config = mergeConfig(files.main, supplementalKeys(files.others, supplementalSuffix));
      // The config updater rewrites the ConfigMap for any file, which is no change to what Berth uses.
      if (isDeepStrictEqual(config, loaded.config)) return { ...loaded, error: null };
      return {
        config,
        error: null,
        modifiedAt: modificationTimes(contents),
        commit: commitIn(contents.data?.VERSION),
      };
    } catch (error) {
      const failure = toConfigFailure(error);
      return failed(`${title}: ${failure.message}`, failure.files);
    }
  }

  return {
    start: (onChange) =>
      collection.start(() => {
        if (collection.revision !== loadedRevision) loaded = load(collection.items?.get(name));
        loadedRevision = collection.revision;
        onChange();
      }),
    stop: () => collection.stop(),
    files: () => files,
    read: () => {
      const { error } = collection.health();
      return error ? { ...loaded, error: { message: error, files: [] }, unreachable: true } : loaded;
    },
  };
}

/** Kubernetes dates only the whole object, so every key gets the time of its latest write. */
function modificationTimes({ metadata, data, binaryData }: Contents): ConfigState['modifiedAt'] {
  const times = [metadata.creationTimestamp, ...(metadata.managedFields ?? []).map(({ time }) => time)];
  const main = Math.max(0, ...times.map((time) => Date.parse(time ?? '') || 0));
  return { main, byFile: new Map(Object.keys({ ...data, ...binaryData }).map((key) => [key, main])) };
}

function filesOf({ data, binaryData }: Contents, supplementalSuffix: string): ConfigMapFiles {
  const files = inMountOrder([...decodeKeys(data, 'utf8'), ...decodeKeys(binaryData, 'base64')]);
  const main =
    files.find(({ path }) => path === MAIN_KEY) ??
    soleConfig(files.filter(({ path }) => !path.endsWith(supplementalSuffix)));
  return { main, others: files.filter((file) => file !== main) };
}

const decodeKeys = (values: Contents['data'], encoding: BufferEncoding): MemoryFile[] =>
  Object.entries(values ?? {}).map(([path, value]) => memoryFile(path, Buffer.from(value, encoding)));

/** Prow's other ConfigMaps hold one YAML file too, such as plugins.yaml, so only a key named like a config will do. */
function soleConfig(files: readonly MemoryFile[]): MemoryFile {
  const [sole, ...others] = files.filter(({ path }) => MAIN_CONFIG_KEY.pattern.test(path));
  if (sole && others.length === 0) return sole;
  // Keys go unnamed, because they can spell a hidden repository.
  const instead = sole
    ? `${count(others.length + 1, 'key')} could stand for it`
    : 'no other key looks like it';
  throw new InputError(
    `it has no key ${MAIN_KEY}, and ${instead}. Give --config-map the one that Plank mounts.`,
  );
}
