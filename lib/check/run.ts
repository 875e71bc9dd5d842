import type { CheckInputs } from './inputs';
import { runRules } from './run-rules';
import { listInputs } from './listing';
import { createYielder } from './yielding';
import { type OnProgress, createFileParser } from './read/all';
import type { CheckReport } from './report';

export { findingsOfConfig } from './run-rules';

/** Checks the inputs once. A bad file is a finding; only a missing path throws an InputError. */
export async function runCheck(inputs: CheckInputs, onProgress?: OnProgress): Promise<CheckReport> {
  const yieldToEventLoop = createYielder();
  const listing = await listInputs(inputs, yieldToEventLoop);
  return runRules(
    inputs,
    listing,
    await createFileParser()(listing, yieldToEventLoop, onProgress),
    yieldToEventLoop,
  );
}
