import { setTimeout as sleep } from 'node:timers/promises';

const steps = new Set<() => Promise<unknown>>();

/** Adds something to finish before the process exits, and gives the way to take it back. */
export function beforeExit(step: () => Promise<unknown>): () => void {
  steps.add(step);
  return () => steps.delete(step);
}

export async function prepareToExit(maxMs: number): Promise<void> {
  const started = [...steps].map((step) => step());
  steps.clear();
  await Promise.race([Promise.allSettled(started), sleep(maxMs)]);
}
