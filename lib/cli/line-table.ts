import { between, inRange, lineName, nextStartText, slotsInUse } from '@/lib/api/format';
import { idleRange, mayBeIdleLater } from '@/lib/api/idle-text';
import { slotUseText } from '@/lib/api/live-format';
import type { Context, LineRow, Range } from '@/lib/api/rows';
import { type Column, type Paint, type Screen, table } from './terminal';

const NARROW = 60;

/** A line with waiters is never green. */
function paintState({ colors }: Screen, { state, waiting }: LineRow): Paint {
  if (state === 'undefined' || state === 'paused' || state === 'over-capacity') return colors.red;
  return state === 'unknown'
    ? colors.dim
    : waiting > 0
      ? colors.yellow
      : state === 'full'
        ? colors.blue
        : colors.green;
}

function slotsText({ width }: Screen, line: LineRow): string {
  if (width < NARROW) return slotsInUse(line).replace(/ running( of )?/, (_, of) => (of ? '/' : ''));
  return (
    slotsInUse(line) + (line.capacityNotInForce === null ? '' : ` (${line.capacityNotInForce} not in force)`)
  );
}

/** Queues or jobs' own limits, with `heading` over their names. */
export function lineTable(
  screen: Screen,
  heading: string,
  lines: readonly LineRow[],
  { now, source }: Context,
): string[] {
  if (source.noRecord) {
    const state: Column<LineRow> = {
      title: 'STATE',
      text: () => 'no record',
      paint: () => screen.colors.dim,
    };
    return table(screen, [{ title: heading, text: lineName, least: 16 }, state], lines);
  }
  const when = (range: Range | null): string => (range ? inRange(range, now) : '–');
  const holders: Column<LineRow> = {
    title: 'HOLDERS',
    text: ({ slotUse }) => slotUseText(slotUse) ?? '–',
    paint: ({ slotUse }) => (slotUse?.stuck || slotUse?.awaitingLease ? screen.colors.red : String),
    optional: true,
  };
  const columns: Column<LineRow>[] = [
    { title: heading, text: lineName, least: 16 },
    { title: 'STATE', text: ({ state }) => state, paint: (line) => paintState(screen, line) },
    { title: 'SLOTS', text: (line) => slotsText(screen, line) },
    { title: 'WAITING', text: ({ waiting }) => String(waiting), right: true },
    {
      title: 'OLDEST',
      text: ({ oldestWaitingSince: since }) => (since ? between(since, now) : '–'),
      right: true,
      optional: true,
    },
    { title: 'NEXT START', text: (line) => nextStartText(line, now) ?? '–', optional: true },
    { title: 'CLEARS', text: ({ emptyBy }) => when(emptyBy), optional: true },
    {
      title: lines.some(({ kind }) => kind === 'job') ? 'IDLE IF STOPPED' : 'IDLE IF PAUSED',
      text: (line) => when(idleRange(line)) + (line.idleBy && mayBeIdleLater(line, now) ? ' or later' : ''),
      optional: true,
    },
    ...(lines.some(({ slotUse }) => slotUse) ? [holders] : []),
  ];
  return table(screen, columns, lines);
}
