import { NOT_TEXT } from '@/lib/config/decode';
import { InputError } from '@/lib/domain/input-error';
import { type Chunks, peek } from '../chunks';
import { JobListBuilder, type JobList, type SavedList } from './builder';
import { decode } from './decode';
import { JsonSplitter } from './json-splitter';
import { LIMITS } from './limits';
import type { Sink, Splitter } from './splitter';
import { strayLineError } from './stray-line';

export type { JobList, SavedList };

const SNIFF_BYTES = 4096;
const DECK_VARIABLE = /^\s*var\s+[\w$]+\s*=/;
const HTML_START = /^\s*</;
const JSON_START = /^\s*[[{]/;
const FLOW_YAML_START = /^[\s[]*\{\s*[a-z]/i;

/**
 * Reads ProwJobs in any saved form as a stream, keeping only the trimmed jobs.
 * An InputError gives the cause as a clause ("it is empty"), for the caller to put after the input's name.
 */
export async function readSavedList(input: Chunks): Promise<SavedList> {
  const [head, text] = await peek(decode(input, LIMITS.bytes), SNIFF_BYTES);
  const start = head.toString('latin1', 0, SNIFF_BYTES);
  try {
    return await parse(text, start);
  } catch (error) {
    // The parser fails wherever the stray line happens to lead it, which says nothing of the cause.
    throw (error instanceof InputError && strayLineError(start)) || error;
  }
}

export const readJobList = async (input: Chunks): Promise<JobList> => (await readSavedList(input)).list;

async function parse(text: Chunks, start: string): Promise<SavedList> {
  let skip = DECK_VARIABLE.exec(start)?.[0].length ?? 0;
  const isJson = JSON_START.test(start) && !FLOW_YAML_START.test(start);
  const format = skip > 0 ? 'deck-script' : isJson ? 'json' : 'yaml';
  const builder = new JobListBuilder(format);
  const splitter = format === 'yaml' ? await yamlSplitter(builder) : new JsonSplitter(builder);
  for await (const chunk of text) {
    // This is inside the loop so that a refusal closes the input.
    refuseOtherContent(start);
    splitter.write(chunk.subarray(skip));
    skip = 0;
  }
  splitter.end();
  return builder.finish();
}

function refuseOtherContent(start: string): void {
  if (start.includes('\0')) throw new InputError(NOT_TEXT);
  if (HTML_START.test(start))
    throw new InputError('it is an HTML page, perhaps a login page, not a list of ProwJobs');
}

/** Loaded on demand, as most lists are JSON. */
async function yamlSplitter(sink: Sink): Promise<Splitter> {
  const { YamlSplitter } = await import('./yaml-splitter');
  return new YamlSplitter(sink);
}
