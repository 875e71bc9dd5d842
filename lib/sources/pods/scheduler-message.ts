import { listOf } from '@/lib/domain/words';

/** The scheduler's usual complaints, each with the few words that stand for it. */
const CAUSES: readonly (readonly [RegExp, string])[] = [
  [/Too many pods/, 'Too many pods'],
  [/volume/i, 'a volume is not available'],
  [/free ports/, 'no free ports'],
  [/pod (anti-)?affinity|topology spread/, 'pod affinity or spread rules'],
  [/node affinity|node selector/, 'no node matches the selector'],
  [/taint/, 'untolerated taint'],
  [/were unschedulable/, 'nodes are cordoned'],
  [/no nodes available/, 'the cluster has no nodes'],
];

/** The scheduler ends its message with why preemption would not help, which says nothing new. */
export const withoutPreemption = (message: string): string =>
  message.replace(/ (no new claims to deallocate, )?preemption: .*$/s, '');

/**
 * Why no node takes a pod, without the node counts, so that pods with one cause fall into one group. The scheduler
 * checks resources only on nodes that suit the pod otherwise, so a shortage comes before every other complaint.
 */
export function schedulingCause(message: string): string | null {
  const short = [...message.matchAll(/Insufficient ([\w./-]*\w)/g)].map(([, resource]) => resource as string);
  if (short.length > 0) return `Insufficient ${listOf([...new Set(short)].sort())}`;
  return CAUSES.find(([pattern]) => pattern.test(message))?.[1] ?? null;
}
