import type { CheckInputs } from './inputs';
import { runRules } from './run-rules';
import { listInputs } from './listing';
import { pacer } from './pace';
import { type OnProgress, listingReader } from './read/all';
import type { CheckReport } from './report';

export { findingsOfConfig } from './run-rules';

/** Checks the inputs once. A bad file is a finding; only a missing path throws an InputError. */
export async function runCheck(inputs: CheckInputs, onProgress?: OnProgress): Promise<CheckReport> {
  const pace = pacer();
  const listing = await listInputs(inputs, pace);
  return runRules(inputs, listing, await listingReader()(listing, pace, onProgress), pace);
}
