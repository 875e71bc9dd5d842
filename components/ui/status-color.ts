import type { JobRow } from '@/lib/api/rows';
import type { QueueState, Reason } from '@/lib/domain/reasons';

/** A class from the style sheet that sets `--status-text`, `--status-background` and `--status-accent`. */
export type StatusColor =
  'status-error' | 'status-warning' | 'status-success' | 'status-info' | 'status-neutral';

export const SEVERITY_COLORS: Readonly<Record<'error' | 'warning' | 'info', StatusColor>> = {
  error: 'status-error',
  warning: 'status-warning',
  info: 'status-info',
};

export const QUEUE_COLORS: Readonly<Record<QueueState, StatusColor>> = {
  unknown: 'status-neutral',
  undefined: 'status-error',
  paused: 'status-error',
  'over-capacity': 'status-error',
  full: 'status-warning',
  open: 'status-success',
  unlimited: 'status-info',
};

export const REASON_COLORS: Readonly<Record<Reason, StatusColor>> = {
  'other-agent': 'status-neutral',
  scheduling: 'status-neutral',
  abandoned: 'status-error',
  'queue-undefined': 'status-error',
  'queue-paused': 'status-error',
  'job-limit': 'status-warning',
  'queue-full': 'status-warning',
  'behind-older': 'status-warning',
  'global-limit': 'status-warning',
  'limit-unknown': 'status-neutral',
  stalled: 'status-error',
  ready: 'status-success',
};

const STATES: ReadonlyMap<string, { label: string; color: StatusColor }> = new Map([
  ['triggered', { label: 'Waiting', color: 'status-warning' }],
  ['scheduling', { label: 'Waiting', color: 'status-warning' }],
  ['pending', { label: 'Running', color: 'status-warning' }],
  ['success', { label: 'Succeeded', color: 'status-success' }],
  ['failure', { label: 'Failed', color: 'status-error' }],
  ['error', { label: 'Error', color: 'status-error' }],
  ['aborted', { label: 'Aborted', color: 'status-neutral' }],
]);

/** Berth's word and colour for one of Prow's states. */
export const stateStyle = (state: string): { label: string; color: StatusColor } =>
  STATES.get(state) ?? { label: state || 'No state', color: 'status-neutral' };

export const jobColor = ({ reason, state, overdue }: JobRow): StatusColor =>
  reason ? REASON_COLORS[reason] : overdue ? 'status-error' : stateStyle(state).color;
