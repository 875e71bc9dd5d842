import type { QueueDefinition } from '@/lib/domain/prow-config';
import type { RuleFinding } from '../finding';

interface Queues {
  readonly queues: ReadonlyMap<string, QueueDefinition & { readonly implicit?: boolean }>;
}

export const pausedQueue = ({ queues }: Queues): RuleFinding[] =>
  [...queues.values()]
    .filter(({ capacity, implicit }) => capacity === 0 && !implicit)
    .map(({ name, definedAt }) => ({
      code: 'paused-queue',
      message: `job queue ${name} has capacity 0: running jobs finish, and no other starts`,
      fix: 'To resume it, set a positive capacity, or -1 for no limit.',
      place: definedAt,
      queue: name,
    }));
