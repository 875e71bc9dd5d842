import { ConfigError } from './config-error';
import { hasProwField } from './prow-fields';
import type { YamlNode } from './yaml-node';
import type { YamlSource } from './yaml-source';

export const WANTED_MAIN_CONFIG = "Prow's main config (config.yaml), or the ConfigMap that holds it";
export const WANTED_JOBS = 'a file or tree of job definitions, or the ConfigMap that holds them';

/** A flag names a file that is something else altogether. Prow may well load it, and find nothing in it. */
export class WrongFileError extends ConfigError {
  constructor(file: string, found: string, wanted: string) {
    super(file, null, `${found}. Berth needs ${wanted}`);
  }
}

/** The files that lie beside Prow's config, by the top-level keys that only they have. */
const NEIGHBOURS = [
  ["Prow's plugin config", ['plugins', 'external_plugins', 'config_updater', 'triggers', 'approve', 'lgtm']],
  ['a ci-operator config', ['zz_generated_metadata', 'build_root', 'tests']],
  ['a boskos config', ['resources']],
  ['a list of ProwJobs', ['items']],
] as const;

const isBlank = (root: YamlNode): boolean =>
  root.isNull || (root.kind === 'mapping' && root.allEntries().length === 0);

/** HTML is seldom valid YAML, so it has to be recognised before parsing. */
export function refuseHtml({ file, text }: YamlSource, wanted: string): void {
  if (/^\s*<[!?a-z]/i.test(text)) throw new WrongFileError(file, 'it is an HTML page, not YAML', wanted);
}

/** Says what a document is, if it is plainly neither Prow's config nor its jobs. */
export function describeOtherKind(root: YamlNode): string | null {
  if (root.kind === 'sequence') return 'it is a YAML list';
  if (root.kind === 'scalar') {
    if (root.isNull) return null;
    const isBase64 = /^[A-Za-z\d+/\r\n]{8,}={0,2}$/.test(root.source.text.trim());
    return isBase64 ? 'it is base64 text, which `base64 -d` decodes' : 'it is plain text, with no YAML keys';
  }
  if (hasProwField(root)) return null;
  const neighbour = NEIGHBOURS.find(([, keys]) => keys.some((key) => !root.field(key).isNull));
  return neighbour ? `it is ${neighbour[0]}` : null;
}

/** Prow would load most of these as a config that hides nothing, and Berth would then name every hidden job. */
export function refuseUnlessMainConfig(root: YamlNode): void {
  const refuse = (found: string): never => {
    throw new WrongFileError(root.source.file, found, WANTED_MAIN_CONFIG);
  };
  if (isBlank(root)) refuse('it is empty, or holds only comments');
  const other = describeOtherKind(root);
  if (other) refuse(other);
  // Capacities in the wrong place are a mistake within a config, which the check explains.
  if (!hasProwField(root) && !/queue/i.test(root.source.text))
    refuse('none of its keys is a setting of Prow');
}
