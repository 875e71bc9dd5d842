/** Why a job waits. Where several apply, the first one here is its reason. */
export const REASONS = [
  'other-agent',
  'scheduling',
  'abandoned',
  'queue-undefined',
  'queue-paused',
  'job-limit',
  'queue-full',
  'behind-older',
  'global-limit',
  'limit-unknown',
  'stalled',
  'ready',
] as const;
export type Reason = (typeof REASONS)[number];

export const QUEUE_STATES = [
  'unknown',
  'undefined',
  'paused',
  'unlimited',
  'over-capacity',
  'full',
  'open',
] as const;
export type QueueState = (typeof QUEUE_STATES)[number];
