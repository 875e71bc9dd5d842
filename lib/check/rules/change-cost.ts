import { MINUTE } from '@/lib/domain/time';
import { count } from '@/lib/domain/words';
import { basisText, capacityText, isOverloaded, overloadText, p90Before, waitsText } from '../change-text';
import type { CostedChange } from '../queue-change';
import type { Rule, RuleFinding } from '../finding';

const LONG_WAIT = 30 * MINUTE;

function waitsGrow(change: CostedChange): boolean {
  // Nothing starts in a paused queue, so any wait after it is an improvement.
  if (change.from === 0) return false;
  const after = change.after?.waitMs?.p90 ?? 0;
  return after > LONG_WAIT && after >= 2 * (p90Before(change) ?? 0);
}

function findingsOf(change: CostedChange): RuleFinding[] {
  const { queue, from, to, demand, place } = change;
  const waits = waitsText(change);
  const basis = `This rests on ${basisText(change)}`;
  const findings: (Pick<RuleFinding, 'code' | 'message' | 'fix'> | false)[] = [
    from !== null &&
      to !== null &&
      from !== to && {
        code: 'capacity-changed',
        message: `the capacity of queue ${queue} changes: ${capacityText(change)}`,
        fix: 'Nothing, if that is meant. It applies to the jobs that already wait, too.',
      },
    waitsGrow(change) && {
      code: 'waits-grow',
      message: `waits in queue ${queue} grow: p90 ${waits}. ${basis}`,
      fix: `Give it more capacity or less work. \`berth size ${queue} --p90 30m\` finds the capacity for a wait.`,
    },
    isOverloaded(change) && {
      code: 'overloaded',
      message: `in queue ${queue}, ${overloadText(change)}: it would keep ${Math.ceil(demand * 10) / 10} busy on average. ${basis}`,
      fix: `Give it at least ${count(Math.ceil(demand), 'slot')}, or less work. Otherwise its backlog grows until runs are aborted or skipped.`,
    },
  ];
  return findings.flatMap((finding) => (finding ? [{ ...finding, place, queue }] : []));
}

export const changeCost: Rule = ({ changes = [] }) => changes.flatMap(findingsOf);
