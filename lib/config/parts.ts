import { type ConfigError, collectError } from './config-error';
import type { ConfigFile } from './decode';
import { WANTED_MAIN_CONFIG, refuseUnlessMainConfig } from './file-kind';
import { parseGoYaml } from './go-yaml';
import { mainOnlyFields } from './prow-fields';
import { type DeclaredQueue, queuesOf } from './queues';
import { DEFAULT_SETTINGS, type Settings, settingsOf } from './settings';
import { parseYamlOrManifest } from './manifest';
import type { YamlNode } from './yaml-node';

/** What one file adds to the config. */
export interface ConfigPart {
  readonly queues: readonly DeclaredQueue[];
  readonly errors: readonly ConfigError[];
}

export interface MainPart extends ConfigPart {
  readonly settings: Settings;
}

export const MAIN_CONFIG_KEY = {
  names: ['config.yaml', '_config.yaml', 'config'],
  pattern: /(?<!prow|plugin)config\.ya?ml(\.gz)?$/,
  description: WANTED_MAIN_CONFIG,
};

export function parseMain(file: ConfigFile): YamlNode {
  const root = parseYamlOrManifest(file, MAIN_CONFIG_KEY);
  refuseUnlessMainConfig(root);
  return root;
}

export const parseSupplemental = (file: ConfigFile): YamlNode => parseGoYaml(file).mapping('the config');

export function mainPart(root: YamlNode): MainPart {
  const errors: ConfigError[] = [];
  const queues = queuesOf(root, errors);
  return { queues, settings: collectError(errors, DEFAULT_SETTINGS, () => settingsOf(root, errors)), errors };
}

export function supplementalPart(root: YamlNode): ConfigPart {
  const errors = mainOnlyFields(root);
  return { queues: queuesOf(root, errors), errors };
}
