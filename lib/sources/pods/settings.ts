import type { ConfigFile } from '@/lib/config/decode';
import { type InputFile, readFile } from '@/lib/config/input-file';
import { parseMain } from '@/lib/config/parts';
import { InputError } from '@/lib/domain/input-error';
import { DEFAULT_POD_SETTINGS, type PodSettings } from '@/lib/domain/pod';
import { durationMs } from '../timeouts';

function podSettingsOf(main: ConfigFile): PodSettings {
  const root = parseMain(main);
  const timeout = (name: string): number | null =>
    durationMs(root.field('plank').field(name).string(`plank.${name}`));
  const { namespace, timeouts } = DEFAULT_POD_SETTINGS;
  return {
    namespace: root.field('pod_namespace').string('pod_namespace') || namespace,
    timeouts: {
      unscheduled: timeout('pod_unscheduled_timeout') ?? timeouts.unscheduled,
      pending: timeout('pod_pending_timeout') ?? timeouts.pending,
    },
  };
}

/** Gives the settings of the latest main config that could be read, as Plank keeps its last good one. */
export function podSettingsReader(findMain: () => InputFile | null): () => PodSettings | null {
  let settings: PodSettings | null = null;
  let version: string | undefined;
  return () => {
    try {
      const main = findMain();
      if (!main || main.version === version) return settings;
      version = main.version;
      settings = podSettingsOf(readFile(main));
    } catch (error) {
      // The config's own feed reports what is wrong with the file.
      if (!(error instanceof InputError)) throw error;
    }
    return settings;
  };
}
