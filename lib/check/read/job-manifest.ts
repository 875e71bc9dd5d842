import { collectError } from '@/lib/config/config-error';
import { type ConfigFile, decode } from '@/lib/config/decode';
import { WANTED_JOBS, WrongFileError, describeOtherKind, refuseHtml } from '@/lib/config/file-kind';
import { firstDocument, sourceOf } from '@/lib/config/go-yaml';
import type { MemoryFile } from '@/lib/config/input-file';
import { filesInManifest } from '@/lib/config/manifest';
import { MAIN_CONFIG_KEY } from '@/lib/config/parts';

const JOB_SECTION = /presubmits|postsubmits|periodics/i;

/** A file that cannot be decoded may hold jobs, and is reported when it is parsed. */
const mayHoldJobs = (file: ConfigFile): boolean =>
  collectError([], true, () => JOB_SECTION.test(decode(file)));

function refuseOtherKind(file: ConfigFile): void {
  const source = collectError([], null, () => sourceOf(file));
  if (!source) return;
  refuseHtml(source, WANTED_JOBS);
  const found = collectError([], null, () => describeOtherKind(firstDocument(source)));
  if (found) throw new WrongFileError(file.path, found, WANTED_JOBS);
}

/**
 * The job files in the one file that `--job-config-path` names, if it is a ConfigMap manifest, or null if it is a job
 * file itself. Throws if it is neither, because finding no jobs in it would pass for a clean check.
 */
export function jobFilesInManifest(file: ConfigFile): MemoryFile[] | null {
  const keys = filesInManifest(file);
  if (!keys) {
    refuseOtherKind(file);
    return null;
  }
  // Prow reads only these keys of a mounted ConfigMap.
  const yamlKeys = keys.filter(({ path }) => /\.ya?ml$/.test(path));
  const jobFiles = yamlKeys.filter((key) => !MAIN_CONFIG_KEY.names.includes(key.path) || mayHoldJobs(key));
  if (jobFiles.some(mayHoldJobs)) return jobFiles;
  throw new WrongFileError(
    file.path,
    'it is a Kubernetes manifest with no job definitions in a ConfigMap key named *.yaml',
    WANTED_JOBS,
  );
}
