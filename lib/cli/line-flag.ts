import type { LineLink } from '@/lib/api/rows';
import { InputError } from '@/lib/domain/input-error';
import type { Flags } from './flags';

/** The line that a command is about: its queue argument, or `--job` in place of that. */
export function lineFrom(queue: string | undefined, { job }: Flags): LineLink | undefined {
  if (queue !== undefined && job !== undefined) throw new InputError('Give a queue or --job, not both.');
  if (job !== undefined) return { kind: 'job', name: job };
  return queue === undefined ? undefined : { kind: 'queue', name: queue };
}
