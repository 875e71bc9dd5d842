import { SCALAR_STYLE } from 'js-yaml';
import { ConfigError } from './config-error';
import { type ConfigFile, decode } from './decode';
import { documentsOf, firstDocument, shiftTo, sourceOf } from './go-yaml';
import type { Entry, YamlNode } from './yaml-node';
import { YamlSource } from './yaml-source';

const isManifest = (root: YamlNode): boolean =>
  !root.field('apiversion').isNull && !root.field('kind').isNull;

interface Embedded extends Entry {
  readonly binary: boolean;
}

function embeddedIn(manifest: YamlNode): Embedded[] {
  const kind = manifest.field('kind').scalar();
  if (kind === 'List') return manifest.field('items').items('items').flatMap(embeddedIn);
  if (kind !== 'ConfigMap') return [];
  return ['data', 'binarydata'].flatMap((section) =>
    manifest
      .field(section)
      .entries(section)
      .map((entry) => ({ ...entry, binary: section !== 'data' })),
  );
}

function open({ key, value, binary }: Embedded): YamlNode {
  const { file, line } = key.place;
  const written = String(value.scalar() ?? '');
  const text = binary ? decode({ path: file, bytes: Buffer.from(written, 'base64') }) : written;
  const linesKept = !binary && value.event?.style === SCALAR_STYLE.LITERAL_BLOCK;
  return firstDocument(
    new YamlSource(file, text, linesKept ? shiftTo(value.source, value.offset) : () => line),
  );
}

/**
 * Reads a file that is either the YAML itself or Kubernetes manifests with a ConfigMap that holds it, under the
 * first of `keys` that is present or as the only key.
 */
export function parseUnwrapped(file: ConfigFile, keys: readonly string[]): YamlNode {
  const source = sourceOf(file);
  const root = firstDocument(source);
  // `helm template` can leave an empty document ahead of the manifests.
  if (!isManifest(root) && !(root.isNull && /^kind: ConfigMap$/m.test(source.text))) return root;
  const embedded = [...documentsOf(source)].flatMap(embeddedIn);
  const named = keys.flatMap((key) => embedded.filter(({ name }) => name === key));
  const chosen = named[0] ?? (embedded.length === 1 ? embedded[0] : undefined);
  if (chosen) return open(chosen);
  const reason = `it is a Kubernetes manifest with no ConfigMap key named ${keys.join(' or ')}`;
  throw new ConfigError(file.path, null, reason);
}
