import type { ProwConfig } from '@/lib/domain/prow-config';
import type { ConfigFile } from './decode';
import {
  type MainPart,
  type ConfigPart,
  mainPart,
  parseMain,
  parseSupplemental,
  supplementalPart,
} from './parts';
import { DuplicateQueueError, uniteQueues } from './queues';

export const readMain = (file: ConfigFile): MainPart => mainPart(parseMain(file));

export const readSupplemental = (file: ConfigFile): ConfigPart => supplementalPart(parseSupplemental(file));

/** Throws the first fault as an InputError. */
export function mergeParts(main: MainPart, supplemental: readonly ConfigPart[]): ProwConfig {
  const parts = [main, ...supplemental];
  const [error] = parts.flatMap(({ errors }) => errors);
  if (error) throw error;
  const { queues, duplicates } = uniteQueues(parts.flatMap((part) => part.queues));
  if (duplicates[0]) throw new DuplicateQueueError(duplicates[0]);
  return { ...main.settings, queues };
}

/** Merges config files as Prow does. Throws an InputError. */
export const mergeConfig = (main: ConfigFile, supplemental: readonly ConfigFile[]): ProwConfig =>
  mergeParts(readMain(main), supplemental.map(readSupplemental));
