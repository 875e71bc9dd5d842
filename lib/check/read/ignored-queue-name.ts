import { distance } from 'fastest-levenshtein';
import { scalarToString } from '@/lib/config/go-scalars';
import { type Entry, type YamlNode, copyString, isField } from '@/lib/config/yaml-node';
import { type IgnoredSetting, ignoredAt, lettersOf } from './ignored-settings';

const FIELD = 'job_queue_name';

/** Maps whose keys are the author's to choose. */
const FREE_FORM = /^(env|labels|annotations|node_?selector|dependencies|dependency_overrides)$/i;

const resemblesField = (name: string): boolean =>
  /^job/i.test(name) && distance(lettersOf(name), 'jobqueuename') <= 2;

const isShortened = (name: string): boolean =>
  /^(job|queue)/i.test(name) && /^(job)?queue(name)?$/.test(lettersOf(name));

function findNested(node: YamlNode, seen: Set<YamlNode>, freeForm = false): IgnoredSetting | null {
  if (node.kind === 'scalar' || seen.has(node)) return null;
  seen.add(node);
  for (const item of node.kind === 'sequence' ? node.children : []) {
    const found = findNested(item, seen, freeForm);
    if (found) return found;
  }
  for (const entry of node.allEntries()) {
    const found =
      misplaced(entry, freeForm) ?? findNested(entry.value, seen, freeForm || FREE_FORM.test(entry.name));
    if (found) return found;
  }
  return null;
}

function misplaced(entry: Entry, freeForm = false): IgnoredSetting | null {
  const value = (freeForm ? entry.name === FIELD : resemblesField(entry.name)) && entry.value.scalar();
  if (!value) return null;
  return {
    ...ignoredAt('misplaced-name', entry),
    ...(freeForm && { ifQueue: copyString(scalarToString(value)) }),
  };
}

function misspelt(holder: YamlNode): IgnoredSetting | null {
  const entry = holder
    .allEntries()
    .find(
      (one) =>
        !isField(one, FIELD) && (resemblesField(one.name) || isShortened(one.name)) && one.value.scalar(),
    );
  return entry ? ignoredAt('misspelt-name', entry) : null;
}

export type IgnoredNameFinder = (holder: YamlNode) => IgnoredSetting | null;

/** Finds the key that was meant to put a job or test of this file in a queue. Most files need no deep search. */
export function ignoredNameFinder(root: YamlNode): IgnoredNameFinder {
  if (!/queue/i.test(root.source.text)) return misspelt;
  return (holder) => misspelt(holder) ?? findNested(holder, new Set());
}

/** A queue name written for a whole ci-operator config, which has no such setting. */
export const nameAtTop = (root: YamlNode): IgnoredSetting | null =>
  root.allEntries().flatMap((entry) => misplaced(entry) ?? [])[0] ?? null;
