import type { Size } from '@/lib/api/plan';
import { poolText } from '@/lib/api/plan-text';
import { InputError } from '@/lib/domain/input-error';
import { count } from '@/lib/domain/words';
import { chosenSizeView, sizeView } from '@/lib/views/size';
import { lineFrom } from './line-flag';
import { readOnce } from './open-instance';
import type { PlanFlags } from './plan-flags';
import { caveatLines, curveTable, editLines } from './plan-output';
import { type Screen, paragraph, printAnswer } from './terminal';

const EXAMPLE = 'as in: berth size gpu --p90 15m';

function sizeLines(screen: Screen, answer: Size): string[] {
  const { queue, job, joining, curve } = answer;
  const subject = `${queue ?? job}${joining > 0 ? `, with ${count(joining, 'job')} joining` : ''}`;
  return [
    ...paragraph(screen, subject),
    ...paragraph(screen, `${answer.headline}.`, '', screen.colors.bold),
    ...paragraph(screen, answer.explanation),
    ...(answer.obstacle === 'pool' ? [] : answer.pools.flatMap((pool) => paragraph(screen, poolText(pool)))),
    ...caveatLines(screen, answer.caveats),
    '',
    ...(curve.length > 0 ? [...curveTable(screen, curve, answer, 'needed'), ''] : []),
    ...paragraph(screen, answer.basis, '', screen.colors.dim),
    ...editLines(screen, answer.edits),
  ];
}

export async function runSize(queue: string | undefined, flags: PlanFlags): Promise<void> {
  const { p90, jobs, pool, as, output } = flags;
  const line = lineFrom(queue, flags);
  const choosesJobs = Boolean(jobs || pool);
  if (line && choosesJobs) {
    throw new InputError(
      '--jobs and --pool take the place of a queue or --job. To add jobs to a queue, name it with --as.',
    );
  }
  if (!line && !choosesJobs) throw new InputError(`Give a queue, --job, --jobs or --pool, ${EXAMPLE}`);
  if (as !== undefined && !choosesJobs) throw new InputError('--as names the queue for --jobs or --pool.');
  if (p90 === undefined) throw new InputError(`--p90 is required, ${EXAMPLE}`);
  const prow = await readOnce(flags);
  const answer = await (line ? sizeView(prow, line, { p90 }) : chosenSizeView(prow, { p90, jobs, pool }, as));
  printAnswer(answer, output, answer, (screen) => sizeLines(screen, answer));
}
