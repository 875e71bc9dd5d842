import { oncePer } from '@/lib/domain/collections';
import { namesInComment } from '@/lib/domain/mentions';
import type { Snapshot } from '@/lib/instance/snapshot';
import { doorOf } from './door';
import { VisibleConfig } from './visible-config';

/** Machines build names out of other names, as in `embargo-tests`, so every run of a name's words counts. */
function partsOf(name: string): string[] {
  const words = [...name.matchAll(/[^._-]+/g)];
  return words.flatMap((first, at) =>
    words.slice(at).map((last) => name.slice(first.index, last.index + last[0].length)),
  );
}

/** Whether text from a cluster, such as a scheduler's message or an image, names no hidden job or repository. */
export const clusterTextCheck = oncePer((snapshot: Snapshot): ((text: string) => boolean) => {
  const door = doorOf(snapshot);
  const config = new VisibleConfig(snapshot, door);
  const allowsName = (name: string): boolean => {
    // A pod is named after its ProwJob.
    const run = snapshot.presentJobs.get(name);
    return (!run || door.allows(run)) && config.allowsName(name);
  };
  const verdicts = new Map<string, boolean>();
  return (text) => {
    const allowed = verdicts.get(text) ?? namesInComment(text).flatMap(partsOf).every(allowsName);
    verdicts.set(text, allowed);
    return allowed;
  };
});
