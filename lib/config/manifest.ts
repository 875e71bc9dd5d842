import { SCALAR_STYLE } from 'js-yaml';
import { collectError } from './config-error';
import { type ConfigFile, decode } from './decode';
import { WrongFileError, refuseHtml } from './file-kind';
import { documentsOf, firstDocument, shiftTo, sourceOf } from './go-yaml';
import { type MemoryFile, memoryFile } from './input-file';
import type { Entry, YamlNode } from './yaml-node';
import { YamlSource } from './yaml-source';

interface ConfigMapKey extends Entry {
  readonly binary: boolean;
}

/** Which key of a ConfigMap holds a file. */
export interface WantedKey {
  /** In order of preference. */
  readonly names: readonly string[];
  /** Failing those, the only key that matches this, or else the only key of all. */
  readonly pattern?: RegExp;
  readonly description: string;
}

/** `helm template` can leave an empty document ahead of the manifests. */
const isManifest = (root: YamlNode, { text }: YamlSource): boolean =>
  root.isNull
    ? /^kind: ConfigMap$/m.test(text)
    : !root.field('apiversion').isNull && !root.field('kind').isNull;

function keysIn(manifest: YamlNode): ConfigMapKey[] {
  const kind = manifest.field('kind').scalar();
  if (kind === 'List' || kind === 'ConfigMapList') {
    // The API server leaves the kind off the items of a typed list.
    return manifest
      .field('items')
      .items('items')
      .flatMap(kind === 'List' ? keysIn : keysOfConfigMap);
  }
  return kind === 'ConfigMap' ? keysOfConfigMap(manifest) : [];
}

const keysOfConfigMap = (configMap: YamlNode): ConfigMapKey[] =>
  ['data', 'binarydata'].flatMap((section) =>
    configMap
      .field(section)
      .entries(section)
      .map((entry) => ({ ...entry, binary: section !== 'data' })),
  );

const bytesOf = ({ value, binary }: ConfigMapKey): Buffer =>
  Buffer.from(String(value.scalar() ?? ''), binary ? 'base64' : 'utf8');

/** Parses a key so that its places are lines of the manifest. */
function parseKey(entry: ConfigMapKey): YamlNode {
  const { key, value, binary } = entry;
  const { file, line } = key.place;
  const text = decode({ path: file, bytes: bytesOf(entry) });
  const linesKept = !binary && value.event?.style === SCALAR_STYLE.LITERAL_BLOCK;
  return firstDocument(
    new YamlSource(file, text, linesKept ? shiftTo(value.source, value.offset) : () => line),
  );
}

function describeManifest(root: YamlNode): string {
  const kindOf = (node: YamlNode | undefined): string => String(node?.field('kind').scalar() ?? '');
  if (kindOf(root) === 'Config') return 'it is a kubeconfig';
  const isProwJobs = [root, root.field('items').children[0]].some((node) =>
    kindOf(node).startsWith('ProwJob'),
  );
  return isProwJobs ? 'it holds ProwJobs' : 'it is a Kubernetes manifest';
}

const sole = <Item>(items: readonly Item[]): Item | undefined => (items.length === 1 ? items[0] : undefined);

/** Parses a file that is either the YAML itself, or Kubernetes manifests with a ConfigMap that holds it. */
export function parseYamlOrManifest(file: ConfigFile, { names, pattern, description }: WantedKey): YamlNode {
  const source = sourceOf(file);
  refuseHtml(source, description);
  const root = firstDocument(source);
  if (!isManifest(root, source)) return root;
  // Prow's config updater adds VERSION to every ConfigMap that it writes.
  const keys = [...documentsOf(source)].flatMap(keysIn).filter(({ name }) => name !== 'VERSION');
  const named = names.flatMap((wanted) => keys.filter(({ name }) => name === wanted));
  const chosen = named[0] ?? sole(keys.filter(({ name }) => pattern?.test(name))) ?? sole(keys);
  if (chosen) return parseKey(chosen);
  const found = `${describeManifest(root)}, with no ConfigMap key named ${names.join(' or ')}`;
  throw new WrongFileError(file.path, found, description);
}

/**
 * The keys of a manifest's ConfigMaps, as the files that mounting them would give. Null for any other file, and for
 * a broken one, whose fault shows when it is parsed.
 */
export function filesInManifest(file: ConfigFile): MemoryFile[] | null {
  return collectError([], null, () => {
    const source = sourceOf(file);
    if (!source.text.includes('apiVersion') || !isManifest(firstDocument(source), source)) return null;
    return inMountOrder(
      [...documentsOf(source)].flatMap(keysIn).map((key) => memoryFile(key.name, bytesOf(key))),
    );
  });
}

/** The order in which Prow walks a mounted ConfigMap. */
export const inMountOrder = (files: readonly MemoryFile[]): MemoryFile[] =>
  files.toSorted((a, b) => (a.path < b.path ? -1 : 1));
