import { changesOf } from './changes';
import type { CheckInputs, RemoteInputs } from './inputs';
import { InputLister } from './listing';
import { type CheckModel, buildModel } from './model';
import type { CostedChange, QueueChange } from './queue-change';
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

/** Adds to each change what it does to recent traffic. */
export type CostEstimator = (changes: readonly QueueChange[]) => Promise<CostedChange[]>;

/** Given `inputs.deployed` and a way to estimate, the report also has the changes and their findings. */
export async function runCheck(
  inputs: CheckInputs | RemoteInputs,
  onProgress?: OnProgress,
  estimate?: CostEstimator,
): Promise<CheckReport> {
  const model = await readModel(inputs, onProgress);
  const changes = inputs.deployed && (await estimate?.(changesOf(model, inputs.deployed)));
  return runRules({ ...model, changes }, createYielder());
}
