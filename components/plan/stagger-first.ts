import { seconds } from '@/lib/api/format';
import type { Edit, Schedule, Size } from '@/lib/api/plan';

/** A change to make only in place of the steps, or if they are not enough. */
export interface Alternative {
  readonly title: string;
  readonly note: string;
  readonly edits: readonly Edit[];
}

/** Whether the size's YAML, which stops at what the pools can serve, gives more slots to a queue that has some. */
function raisesCapacity({ capacity, currentCapacity, obstacle, pools }: Size): boolean {
  const fits = pools.map(({ serves }) => serves ?? Infinity);
  const proposed = Math.min(capacity ?? 0, ...(obstacle === 'pool' ? fits : []));
  return currentCapacity !== null && currentCapacity > 0 && proposed > currentCapacity;
}

/** More slots and staggered crons cure the same waits. Staggering needs no more machines, so it comes first. */
export function staggerFirst(
  size: Size | undefined,
  schedule: Schedule | undefined,
): { edits: Edit[]; alternative?: Alternative } {
  const edits = [...(size?.edits ?? []), ...(schedule?.edits ?? [])];
  if (!size || !schedule?.stagger || schedule.edits.length === 0 || !raisesCapacity(size)) return { edits };
  const p90 = schedule.stagger.after?.waitSeconds.p90 ?? null;
  // The schedule lacks the jobs that would join, and may be played at a tried capacity.
  const isEnough =
    p90 !== null &&
    p90 <= size.targetSeconds &&
    size.joining === 0 &&
    schedule.capacity === size.currentCapacity;
  const sentences = [
    p90 !== null &&
      `Staggered, the periodics by themselves have a p90 wait of ${seconds(p90)} at capacity ${schedule.capacity}.`,
    isEnough
      ? 'Add slots only if the crons cannot move, or other jobs still wait.'
      : 'This size is for the crons as they are, so size the queue again once they have moved.',
    'Whatever the queue guards must be able to serve that many jobs at once.',
  ];
  return {
    edits: edits.filter(({ step }) => step !== 'capacity'),
    alternative: {
      title: isEnough ? 'Or raise the capacity instead' : 'If waits stay long, raise the capacity',
      note: sentences.filter(Boolean).join(' '),
      edits: edits.filter(({ step }) => step === 'capacity'),
    },
  };
}
