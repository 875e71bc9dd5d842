/** How far `berth wait` waits for jobs to get. `idle` is for a queue. */
export const WAIT_GOALS = ['start', 'finish', 'success', 'idle'] as const;
export type WaitGoal = (typeof WAIT_GOALS)[number];
