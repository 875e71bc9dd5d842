import { clsx } from 'clsx';
import { type ReactNode, memo } from 'react';
import { between, inRange, jobName } from '@/lib/api/format';
import type { Bar } from '@/lib/api/history';
import { activityLabel, isHeldUp } from '@/lib/api/live-format';
import { jobPath } from '@/lib/api/paths';
import { Link } from '../ui/links';
import { stateStyle } from '../ui/status-color';
import { OPEN_ENDED, UNCERTAIN } from './fills';
import { type BarKind, type PlacedBar, kindOf } from './lane-layout';
import { type TimeScale, stretch } from './now-axis';

/** Paler than other bars, so that a label can be read on them. */
export const BAR_FILLS: Readonly<Record<BarKind, string>> = {
  ended: 'bg-(--status-accent)/30',
  running: 'bg-(--status-accent)/55',
  waiting: 'bg-(--status-accent)/25 inset-ring inset-ring-(--status-accent)/60',
};

function describeActivity(bar: Bar, now: string): string {
  const label = activityLabel(bar);
  const since = bar.awaitedLease ? null : bar.pod?.since;
  return label ? `${label.toLowerCase()}${since ? ` for ${between(since, now)}` : ''}; ` : '';
}

/** What a bar's colour and length say, in words. */
export function describeBar(bar: Bar, now: string): string {
  const { state, from, to, start, finish, overdue } = bar;
  const end = finish ? `ends ${inRange(finish, now)}` : 'no forecast of its end';
  switch (kindOf(bar)) {
    case 'running':
      return `Running ${overdue ? 'too long, ' : ''}for ${between(from, now)}; ${describeActivity(bar, now)}${end}`;
    case 'waiting':
      return `Waiting; ${start ? `starts ${inRange(start, now)}; ` : ''}${end}`;
    case 'ended':
      return `${stateStyle(state).label} after ${between(from, to)}`;
  }
}

function RunningFill({
  placed: { bar, from, to, uncertainFrom },
  now,
}: {
  placed: PlacedBar;
  now: number;
}): ReactNode {
  const own = { from, now, to };
  return (
    <>
      <span className={`absolute inset-y-0 ${BAR_FILLS.running}`} style={stretch(own, from, now)} />
      <span className="absolute inset-y-0 bg-(--status-accent)/30" style={stretch(own, now, uncertainFrom)} />
      {bar.finish ? (
        <span className={`absolute inset-y-0 ${UNCERTAIN}`} style={stretch(own, uncertainFrom, to)} />
      ) : (
        <span className={`absolute inset-y-0 left-full w-6 ${OPEN_ENDED}`} />
      )}
    </>
  );
}

/**
 * Shows `api#81` if it fits, else `#81`, else nothing. The parts are laid out from the last one back, and
 * one that does not fit wraps below an empty first item, where it is cut off whole.
 */
function Label({ text }: { text: string }): ReactNode {
  const cut = Math.max(0, text.lastIndexOf('#'));
  return (
    <span className="relative flex h-full flex-row-reverse flex-wrap items-center justify-end overflow-hidden pl-0.75 text-[10px] whitespace-nowrap before:h-full sm:pl-1.5 sm:text-[11px]">
      <span>{text.slice(cut)}</span>
      <span>{text.slice(0, cut)}</span>
    </span>
  );
}

interface Props {
  readonly placed: PlacedBar;
  readonly scale: TimeScale;
  readonly now: string;
  /** The lane is too thin for a label. */
  readonly thin: boolean;
  /** It is the job that the page is about. */
  readonly marked: boolean;
  /** The Tab key stops at one bar, and the arrow keys reach the others. */
  readonly tabStop: boolean;
}

export const LaneBar = memo(function LaneBar({
  placed,
  scale,
  now,
  thin,
  marked,
  tabStop,
}: Props): ReactNode {
  const { bar, kind, from, to } = placed;
  const color = { ended: 'status-ended', running: 'status-running', waiting: 'status-waiting' }[kind];
  return (
    <Link
      href={jobPath(bar.id)}
      data-job={bar.id}
      tabIndex={tabStop ? 0 : -1}
      aria-label={`${bar.label}, ${jobName(bar)}. ${describeBar(bar, now)}`}
      aria-current={marked || undefined}
      className={clsx(
        bar.overdue || isHeldUp(bar) ? 'status-wrong' : color,
        'outline-link absolute min-w-0.5 data-lit:z-2 data-lit:outline-2',
        thin ? 'inset-y-0' : 'bg-card inset-y-0.5 rounded-[3px]',
        marked && 'ring-foreground z-1 font-semibold ring-2',
      )}
      style={stretch(scale, from, to)}
    >
      {kind === 'running' ? (
        <RunningFill placed={placed} now={scale.now} />
      ) : (
        <span
          className={clsx(
            'absolute inset-y-0 right-0 left-px rounded-[inherit]',
            thin && kind === 'waiting' ? 'bg-(--status-accent)/45' : BAR_FILLS[kind],
          )}
        />
      )}
      {!thin && <Label text={marked ? 'this job' : (isHeldUp(bar) && activityLabel(bar)) || bar.label} />}
    </Link>
  );
});
