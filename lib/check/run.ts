import type { CheckInputs, RemoteInputs } from './inputs';
import { InputLister } from './listing';
import { type CheckModel, buildModel } from './model';
import { type OnProgress, createFileParser } from './read/all';
import type { CheckReport } from './report';
import { runRules } from './run-rules';
import { createYielder } from './yielding';

export { findingsOfConfig } from './run-rules';

/** Reads the inputs once. A bad file is no error; only a path that is missing or of the wrong kind throws. */
export async function readModel(
  inputs: CheckInputs | RemoteInputs,
  onProgress?: OnProgress,
): Promise<CheckModel> {
  const yieldToEventLoop = createYielder();
  const listing = await new InputLister(yieldToEventLoop).list(inputs);
  const parsed = await createFileParser()(listing, yieldToEventLoop, onProgress);
  return buildModel({ inputs, listing, parsed }, yieldToEventLoop);
}

export const runCheck = async (
  inputs: CheckInputs | RemoteInputs,
  onProgress?: OnProgress,
): Promise<CheckReport> => runRules(await readModel(inputs, onProgress), createYielder());
