import { distance } from 'fastest-levenshtein';
import { CAPACITIES } from '@/lib/config/queues';
import { type Entry, type YamlNode, copyString, isField } from '@/lib/config/yaml-node';
import type { Place } from '@/lib/domain/prow-config';

/** A setting that Prow loads without complaint and never uses. */
export interface IgnoredSetting {
  readonly cause:
    | 'misspelt'
    | 'misspelt-name'
    | 'misplaced-name'
    | 'outside-plank'
    | 'unindented'
    | 'repeated'
    | 'wrong-file'
    | 'hidden-repos';
  readonly key: string;
  readonly place: Place;
  /** Set where the key may have a use of its own: it is then a mistake only if this value is a queue's name. */
  readonly ifQueue?: string;
  /** The queues that it was meant to define. */
  readonly queues?: readonly string[];
}

export const ignoredAt = (cause: IgnoredSetting['cause'], { name, key }: Entry): IgnoredSetting => ({
  cause,
  key: copyString(name),
  place: key.place,
});

const ignoredMap = (cause: IgnoredSetting['cause'], entry: Entry): IgnoredSetting => ({
  ...ignoredAt(cause, entry),
  queues: entry.value.allEntries().map(({ name }) => copyString(name)),
});

export const lettersOf = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '');

function meansCapacities(name: string): boolean {
  const word = name.length < 40 ? lettersOf(name) : '';
  return (
    /^(job)?queues?(capacit|concurrenc|limit)|^jobqueues?$/.test(word) ||
    distance(word, 'jobqueuecapacities') <= 3
  );
}

/** Entries written in a map, rather than merged into it, that a later one replaces. */
function overridden(map: YamlNode): Entry[] {
  const last = new Map(map.allEntries().map((entry) => [entry.name, entry]));
  const written = new Set(map.children);
  return map.allEntries().filter((entry) => written.has(entry.key) && last.get(entry.name) !== entry);
}

/** Each place where a map of capacities is written, at any depth, and the keys that lead to it. */
function* capacityMaps(map: YamlNode, seen: Set<YamlNode>, path: Entry[] = []): Generator<[Entry, Entry[]]> {
  for (const entry of map.allEntries()) {
    if (entry.value.kind !== 'mapping' || seen.has(entry.value)) continue;
    seen.add(entry.value);
    if (meansCapacities(entry.name)) yield [entry, path];
    else yield* capacityMaps(entry.value, seen, [...path, entry]);
  }
}

/** Numbers that follow an empty `job_queue_capacities:` at its own depth. Plank's own numbers all start `max_`. */
function unindented(plank: YamlNode): Entry[] {
  const entries = plank.allEntries();
  const start = entries.findIndex((entry) => isField(entry, CAPACITIES) && entry.value.isNull);
  const isCapacity = ({ name, value }: Entry): boolean =>
    typeof value.scalar() === 'bigint' && !/^max_/i.test(name);
  return start < 0 ? [] : entries.slice(start + 1).filter(isCapacity);
}

/** The capacities in a config file that do not count. */
export function ignoredCapacities(root: YamlNode): IgnoredSetting[] {
  const plank = root.field('plank');
  const effective = plank.field(CAPACITIES);
  // Through an anchor, a map written anywhere can still be the one that counts.
  const used = new Set(effective.allEntries().map(({ key }) => key));
  const found = [...capacityMaps(root, new Set())].flatMap(([entry, path]) => {
    const queues = entry.value.allEntries();
    if (queues.length === 0 || queues.some(({ key }) => used.has(key))) return [];
    const [parent, ...deeper] = path;
    if (!parent || deeper.length > 0 || !isField(parent, 'plank'))
      return [ignoredMap('outside-plank', entry)];
    return [ignoredMap(isField(entry, CAPACITIES) ? 'repeated' : 'misspelt', entry)];
  });
  return [
    ...found,
    ...overridden(effective).map((entry) => ignoredAt('repeated', entry)),
    ...unindented(plank).map((entry) => ({
      ...ignoredAt('unindented', entry),
      queues: [copyString(entry.name)],
    })),
  ];
}

export const mentionsCapacities = (text: string): boolean => /queue_?capacit/i.test(text);

/** The capacities in YAML from which Prow takes none: a job file, a misnamed file or a later document. */
export function capacitiesInWrongFile(root: YamlNode): IgnoredSetting[] {
  if (!mentionsCapacities(root.source.text)) return [];
  return [...capacityMaps(root, new Set())].map(([entry]) => ignoredMap('wrong-file', entry));
}

function meansHiddenRepos(name: string): boolean {
  const word = name.length < 40 ? lettersOf(name) : '';
  return /^hid(den|e)(repo|org)/.test(word) || distance(word, 'hiddenrepos') <= 2;
}

/** The lists of repositories to hide that do not count, because they are misspelt, misplaced or overridden. */
export function ignoredHiddenRepos(root: YamlNode): IgnoredSetting[] {
  const effective = root.field('deck').field('hidden_repos');
  // Wrong indentation moves a key by a level or so, and deeper keys belong to other settings.
  const below = (entries: readonly Entry[]): Entry[] => entries.flatMap(({ value }) => value.allEntries());
  const sections = below(root.allEntries());
  const withinDeck = below(root.field('deck').allEntries());
  return [...root.allEntries(), ...sections, ...withinDeck]
    .filter(({ name, value }) => value !== effective && value.kind !== 'mapping' && meansHiddenRepos(name))
    .filter(({ value }) => value.children.length > 0 || typeof value.scalar() === 'string')
    .map((entry) => ignoredAt('hidden-repos', entry));
}
