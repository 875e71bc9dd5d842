import type { Place, QueueDefinition } from '@/lib/domain/prow-config';
import { ConfigError, collectError } from './config-error';
import { type Entry, type YamlNode, copyString } from './yaml-node';

export interface DeclaredQueue extends QueueDefinition {
  readonly definedAt: Place;
}

export const CAPACITIES = 'job_queue_capacities';

const COMMENTED_OUT_QUEUE = /^\S+:\s*-?\d+$/;

function commentOf({ key, value }: Entry): string | null {
  const { source } = key;
  let lineStart = source.startOfLine(key.offset);
  // In a flow map several queues share a line, and a comment belongs to none of them.
  if (!/^\s*["']?$/.test(source.text.slice(lineStart, key.offset))) return null;
  const onKeyLine = value.event && source.startOfLine(value.offset) === lineStart;
  const end = Math.max(key.event?.valueEnd ?? 0, onKeyLine ? value.event.valueEnd : 0);
  const lines = [/\s#+(.*)/.exec(source.restOfLine(end))?.[1] ?? ''];
  while (lineStart > 0) {
    lineStart = source.startOfLine(lineStart - 1);
    const above = /^\s*#+(.*)/.exec(source.restOfLine(lineStart))?.[1];
    if (above === undefined || COMMENTED_OUT_QUEUE.test(above.trim())) break;
    lines.push(above);
  }
  const kept = lines.map((line) => line.trim()).filter(Boolean);
  return kept.length > 0 ? copyString(kept.reverse().join('\n')) : null;
}

export const capacityEntries = (root: YamlNode): Entry[] =>
  root.field('plank').mapping('plank').field(CAPACITIES).entries(`plank.${CAPACITIES}`);

/** The queues of one file. One whose capacity Prow would refuse goes to `errors` instead. */
export function queuesOf(root: YamlNode, errors: ConfigError[]): DeclaredQueue[] {
  return collectError(errors, [], () => capacityEntries(root)).flatMap((entry) =>
    collectError<DeclaredQueue[]>(errors, [], () => {
      const name = entry.key.string('a queue name');
      const capacity = entry.value.integer(`the capacity of job queue ${name}`);
      return [{ name, capacity, definedAt: entry.key.place, comment: commentOf(entry) }];
    }),
  );
}

export interface Duplicate {
  readonly first: DeclaredQueue;
  readonly again: DeclaredQueue;
}

export function uniteQueues<Queue extends DeclaredQueue>(
  declared: readonly Queue[],
): {
  queues: Map<string, Queue>;
  duplicates: Duplicate[];
} {
  const queues = new Map<string, Queue>();
  const duplicates: Duplicate[] = [];
  for (const queue of declared) {
    const first = queues.get(queue.name);
    if (first) duplicates.push({ first, again: queue });
    else queues.set(queue.name, queue);
  }
  return { queues, duplicates };
}

export const formatPlace = ({ file, line }: Place): string => `${file}:${line}`;

export const describeDuplicate = ({ first, again }: Duplicate): string =>
  `job queue ${first.name} passed more than once: in ${formatPlace(first.definedAt)} and in ${formatPlace(again.definedAt)}`;

export class DuplicateQueueError extends ConfigError {
  constructor(duplicate: Duplicate) {
    const { first, again } = duplicate;
    super(again.definedAt.file, again.definedAt.line, describeDuplicate(duplicate), [first.definedAt.file]);
    // The reason already gives both places.
    this.message = this.reason;
  }
}
