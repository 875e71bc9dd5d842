import type { Pool } from '@/lib/api/answers';
import type { ConfigDetail, Finding } from '@/lib/api/config';
import type { CheckedQueue, Finding as CheckFinding } from '@/lib/check/report';
import type { Board } from './board';
import { placeOf } from './queue-rows';

// The check's report, less what the audience may not see.

export function jobTreeOf({ check }: Board): ConfigDetail['jobTree'] {
  if (!check.report) return check.error ? 'absent' : 'loading';
  return check.report.hasJobs ? 'loaded' : 'absent';
}

export const checkedQueue = ({ check }: Board, name: string): CheckedQueue | undefined =>
  check.report?.queues.find((queue) => queue.name === name);

export function poolsOf(board: Board, queue: string): Pool[] {
  const { shows } = board.privacy;
  return (checkedQueue(board, queue)?.pools ?? [])
    .filter(({ about }) => about.some(shows))
    .map(({ name, size, basis }) => ({ name, size, basis }));
}

export const isShown = ({ privacy }: Board, { about, files }: CheckFinding): boolean =>
  about.every(privacy.shows) && !files.some(privacy.withholdsFile);

export function findingRow(
  board: Board,
  { code, severity, message, fix, queue, file, line }: CheckFinding,
): Finding {
  return {
    code,
    severity,
    message,
    fix,
    queue,
    place: placeOf(board, file ? { file, line: line ?? 1 } : null),
  };
}

/** Why Plank has probably rejected the config on disk, if a job file is to blame. */
export function jobsError(board: Board): string | null {
  const fatal = board.check.report?.rejection;
  if (!fatal) return null;
  if (!isShown(board, fatal)) return 'A job file fails to load. It is hidden here; `berth check` names it.';
  return `${fatal.file}${fatal.line ? `:${fatal.line}` : ''}: ${fatal.message}`;
}
