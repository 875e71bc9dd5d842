import { oncePer } from '@/lib/domain/collections';
import { namesInComment } from '@/lib/domain/mentions';
import type { Subject } from '@/lib/domain/visibility';
import { JOB_KEYS } from '@/lib/instance/job-keys';
import type { Snapshot } from '@/lib/instance/snapshot';
import { doorOf } from './door';

const LISTED_AS_HIDDEN: Subject = { hidden: true, tenant: null, refs: [] };

/** Machines build names out of other names, as in `embargo-tests`, so every run of a name's words counts. */
function partsOf(name: string): string[] {
  const words = [...name.matchAll(/[^._-]+/g)];
  return words.flatMap((first, at) =>
    words.slice(at).map((last) => name.slice(first.index, last.index + last[0].length)),
  );
}

/** Whether text from a cluster, such as a scheduler's message or an image, names no hidden job or repository. */
export const clusterTextCheck = oncePer((snapshot: Snapshot): ((text: string) => boolean) => {
  const { config, check, presentJobs } = snapshot;
  const door = doorOf(snapshot);
  const listed = new Set(
    config.hiddenRepos
      .flatMap((repo) => [repo, repo.slice(repo.indexOf('/') + 1)])
      .map((name) => name.toLowerCase()),
  );
  const allowsName = (name: string): boolean => {
    const run = presentJobs.get(name);
    return (
      (!run || door.allows(run)) &&
      (!listed.has(name) || door.allows(LISTED_AS_HIDDEN)) &&
      // Until the job tree is read, any name may be a private one.
      Boolean(check.report?.subjectsOfName(name).every(door.allows)) &&
      !door.hidesAll(presentJobs.find(JOB_KEYS.repo, name)) &&
      !door.hidesAll(presentJobs.find(JOB_KEYS.name, name))
    );
  };
  const verdicts = new Map<string, boolean>();
  return (text) => {
    const allowed = verdicts.get(text) ?? namesInComment(text).flatMap(partsOf).every(allowsName);
    verdicts.set(text, allowed);
    return allowed;
  };
});
