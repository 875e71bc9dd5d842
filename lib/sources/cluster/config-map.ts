import { z } from 'zod';
import { toConfigFailure } from '@/lib/config/config-error';
import { type ConfigFile, mergeConfig } from '@/lib/config/merge';
import type { ConfigFeed, ConfigState } from '@/lib/domain/feed';
import { InputError } from '@/lib/domain/input-error';
import type { ProwConfig } from '@/lib/domain/prow-config';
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

/** Follows the ConfigMap that Plank mounts. */
export function configMapFeed(
  cluster: Cluster,
  options: ConfigMapOptions,
  settings: WatchSettings = DEFAULT_WATCH_SETTINGS,
): ConfigFeed {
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

  function load(contents: Contents | undefined): ConfigState {
    const failed = (message: string, files: readonly string[] = []): ConfigState => ({
      ...loaded,
      error: { message, files },
    });
    if (!contents) return failed(`There is no ${title}. Check --config-map and --namespace.`);
    try {
      return {
        config: configOf(contents, supplementalSuffix),
        error: null,
        modifiedAt: modificationTimes(contents),
      };
    } catch (error) {
      const { message, files } = toConfigFailure(error);
      return failed(`${title}: ${message}`, files);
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

function configOf({ data, binaryData }: Contents, supplementalSuffix: string): ProwConfig {
  const files = [...filesOf(data, 'utf8'), ...filesOf(binaryData, 'base64')];
  // In the order that Prow would walk the mounted keys.
  files.sort((a, b) => (a.path < b.path ? -1 : 1));
  const isSupplemental = ({ path }: ConfigFile): boolean => path.endsWith(supplementalSuffix);
  const main =
    files.find(({ path }) => path === MAIN_KEY) ?? soleConfig(files.filter((file) => !isSupplemental(file)));
  return mergeConfig(
    main,
    files.filter((file) => file !== main && isSupplemental(file)),
  );
}

const filesOf = (values: Contents['data'], encoding: BufferEncoding): ConfigFile[] =>
  Object.entries(values ?? {}).map(([path, value]) => ({ path, bytes: Buffer.from(value, encoding) }));

/** Prow's other ConfigMaps hold one YAML file too, such as plugins.yaml, and would load as a config without queues. */
function soleConfig(files: readonly ConfigFile[]): ConfigFile {
  const [sole, ...others] = files.filter(({ path }) => /config\.ya?ml(\.gz)?$/.test(path));
  if (sole && others.length === 0) return sole;
  // Keys go unnamed, because they can spell a hidden repository.
  const instead = sole
    ? `${count(others.length + 1, 'key')} could stand for it`
    : 'no other key looks like it';
  throw new InputError(
    `it has no key ${MAIN_KEY}, and ${instead}. Give --config-map the one that Plank mounts.`,
  );
}
