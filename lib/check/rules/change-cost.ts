import { formatDuration } from '@/lib/domain/time';
import { count, listOf } from '@/lib/domain/words';
import {
  LONG_WAIT,
  basisText,
  capacityText,
  isOverloaded,
  overloadText,
  waitsGrow,
  waitsText,
} from '../change-text';
import type { Rule, RuleFinding } from '../finding';
import type { CheckModel } from '../model';
import type { CostedChange } from '../queue-change';
import { leastRestricted } from '../subjects';

const EXAMPLES = 3;

function fixForWaits(
  change: CostedChange,
  { members, subjects }: CheckModel,
): Pick<RuleFinding, 'fix' | 'about'> {
  const { queue, unlimitedP90Ms, heldByOwnLimit, membersBefore } = change;
  if (unlimitedP90Ms === null || unlimitedP90Ms <= LONG_WAIT || heldByOwnLimit.size === 0)
    return {
      fix: `Give it more capacity or less work. \`berth size ${queue} --p90 30m\` finds the capacity for a wait.`,
    };
  const cause = `More capacity cannot cure it: the p90 wait is ${formatDuration(unlimitedP90Ms)} even with no limit on the queue.`;
  const held = (members.get(queue) ?? []).filter(
    (job) => job.maxConcurrency > 0 && heldByOwnLimit.has(job.name),
  );
  const changed = held.filter(
    (job) => !membersBefore.some((was) => was.name === job.name && was.maxConcurrency === job.maxConcurrency),
  );
  const named = leastRestricted(changed.length > 0 ? changed : held, subjects, EXAMPLES);
  if (!named[0]) return { fix: `${cause} Raise the jobs' own \`max_concurrency\`.` };
  const limits = listOf([...new Set(named.map(({ name, maxConcurrency }) => `${name} (${maxConcurrency})`))]);
  return {
    fix: `${cause} Raise the \`max_concurrency\` of ${limits}. \`berth size --job ${named[0].name} --p90 30m\` finds the limit for a wait.`,
    about: named.map(subjects.ofJob),
  };
}

function findingsOf(change: CostedChange, model: CheckModel): RuleFinding[] {
  const { queue, from, to, demand, place } = change;
  const waits = waitsText(change);
  const basis = `This rests on ${basisText(change)}`;
  const findings: (Pick<RuleFinding, 'code' | 'message' | 'fix' | 'about'> | false)[] = [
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
      ...fixForWaits(change, model),
    },
    isOverloaded(change) && {
      code: 'overloaded',
      message: `in queue ${queue}, ${overloadText(change)}: it would keep ${Math.ceil(demand * 10) / 10} busy on average. ${basis}`,
      fix: `Give it at least ${count(Math.ceil(demand), 'slot')}, or less work. Otherwise its backlog grows until runs are aborted or skipped.`,
    },
  ];
  return findings.flatMap((finding) => (finding ? [{ ...finding, place, queue }] : []));
}

export const changeCost: Rule = (model) =>
  (model.changes ?? []).flatMap((change) => findingsOf(change, model));
