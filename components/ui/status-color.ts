import type { PodStatus } from '@/lib/api/live';
import type { JobRow, QueueRow } from '@/lib/api/rows';
import type { QueueState, Reason } from '@/lib/domain/reasons';

/**
 * A class from the style sheet that sets `--status-text`, `--status-background` and `--status-accent`.
 * Each colour means one thing: running is blue, waiting amber, wrong red, fine green and ended grey.
 * A warning is red without the fill, since amber is taken. What has no state is grey.
 */
export type StatusColor =
  | 'status-running'
  | 'status-waiting'
  | 'status-wrong'
  | 'status-warning'
  | 'status-fine'
  | 'status-ended'
  | 'status-neutral';

export const SEVERITY_COLORS: Readonly<Record<'error' | 'warning' | 'info', StatusColor>> = {
  error: 'status-wrong',
  warning: 'status-warning',
  info: 'status-neutral',
};

const LINE_COLORS: Readonly<Record<QueueState, StatusColor>> = {
  unknown: 'status-neutral',
  undefined: 'status-wrong',
  paused: 'status-wrong',
  'over-capacity': 'status-wrong',
  full: 'status-running',
  open: 'status-fine',
  unlimited: 'status-fine',
};

/** A line in which jobs wait is amber, unless something is wrong with it. */
export function lineColor({ state, waiting }: Pick<QueueRow, 'state' | 'waiting'>): StatusColor {
  const color = LINE_COLORS[state];
  return waiting > 0 && color !== 'status-wrong' ? 'status-waiting' : color;
}

/** No job gets past these by waiting its turn. */
const WRONG_REASONS: ReadonlySet<Reason> = new Set([
  'abandoned',
  'queue-undefined',
  'queue-paused',
  'stalled',
]);

export const reasonColor = (reason: Reason): StatusColor =>
  WRONG_REASONS.has(reason) ? 'status-wrong' : 'status-waiting';

const STATES: ReadonlyMap<string, { label: string; color: StatusColor }> = new Map([
  ['triggered', { label: 'Waiting', color: 'status-waiting' }],
  ['scheduling', { label: 'Waiting', color: 'status-waiting' }],
  ['pending', { label: 'Running', color: 'status-running' }],
  ['success', { label: 'Succeeded', color: 'status-fine' }],
  ['failure', { label: 'Failed', color: 'status-wrong' }],
  ['error', { label: 'Error', color: 'status-wrong' }],
  ['aborted', { label: 'Aborted', color: 'status-ended' }],
  ['end-unknown', { label: 'End unknown', color: 'status-ended' }],
]);

/** Berth's word and colour for one of Prow's states. */
export const stateStyle = (state: string): { label: string; color: StatusColor } =>
  STATES.get(state) ?? { label: state || 'No state', color: 'status-neutral' };

/** Most states of a pod are wrong only once they have lasted. */
export const podColor = ({ state, stuck }: Pick<PodStatus, 'state' | 'stuck'>): StatusColor =>
  stuck ? 'status-wrong' : state === 'unknown' ? 'status-neutral' : 'status-running';

export const jobColor = ({ reason, state, overdue }: JobRow): StatusColor =>
  reason ? reasonColor(reason) : overdue ? 'status-wrong' : stateStyle(state).color;
