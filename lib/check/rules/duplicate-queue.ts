import { describeDuplicate } from '@/lib/config/queues';
import type { Rule } from '../finding';

export const duplicateQueue: Rule = ({ duplicates }) =>
  duplicates.map((duplicate) => ({
    code: 'duplicate-queue',
    message: describeDuplicate(duplicate),
    fix: 'Keep one definition. Queue names are global, so rename one if they guard different things.',
    place: duplicate.again.definedAt,
    queue: duplicate.again.name,
    otherFiles: [duplicate.first.definedAt.file],
    rejects: 'config-file',
  }));
