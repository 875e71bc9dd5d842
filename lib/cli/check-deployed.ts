import { deployedFromCheckout } from '@/lib/check/deployed';
import type { CheckInputs, Deployed } from '@/lib/check/inputs';
import type { OnProgress } from '@/lib/check/read/all';
import { firstDocument } from '@/lib/config/go-yaml';
import { YamlSource } from '@/lib/config/yaml-source';
import type { Chunks } from '@/lib/sources/chunks';
import { deckAddress } from '@/lib/sources/deck/address';
import { fetchDeckConfig } from '@/lib/sources/deck/config';
import { getFromDeck } from '@/lib/sources/deck/request';
import { TIMING } from '@/lib/sources/deck/timing';
import { decode } from '@/lib/sources/list/decode';
import { LIMITS } from '@/lib/sources/list/limits';
import { lineSplitter } from '@/lib/sources/list/lines';

const JOB_SECTION = /^(periodics|postsubmits|presubmits):/;
const valueOf = (written: string): string =>
  firstDocument(new YamlSource('config', written)).string('a name');

/** Deck's jobs are far too many to parse, but it writes them in block style, where a job's fields share a column. */
async function scanMembers(body: Chunks): Promise<Map<string, Set<string>>> {
  const members = new Map<string, Set<string>>();
  let inJobs = false;
  let column = Infinity;
  let job: Record<string, string> = {};
  const lines = lineSplitter((line) => {
    if (/^[^\s#-]/.test(line)) [inJobs, column] = [JOB_SECTION.test(line), Infinity];
    if (!inJobs) return;
    const [, lead = '', key, value = ''] = /^( *(?:- )?)(?:(name|job_queue_name): (.*))?/.exec(line) ?? [];
    if (lead.endsWith('- ') && lead.length <= column) [column, job] = [lead.length, {}];
    if (!key || lead.length !== column) return;
    job[key] = value;
    if (job.name === undefined || job.job_queue_name === undefined) return;
    const queue = valueOf(job.job_queue_name);
    members.set(queue, (members.get(queue) ?? new Set<string>()).add(valueOf(job.name)));
  });
  for await (const chunk of decode(body, LIMITS.bytes)) lines.write(chunk);
  lines.end();
  return members;
}

/** What `--deployed` names: a Deck's URL, or a checkout of the base branch. Throws an InputError. */
export async function loadDeployed(
  inputs: CheckInputs,
  where: string,
  tokenFile: string | undefined,
  onProgress?: OnProgress,
): Promise<Deployed> {
  if (!/^https?:\/\//i.test(where)) return deployedFromCheckout(inputs, where, onProgress);
  const { queues } = await fetchDeckConfig(where, tokenFile);
  const connection = { address: deckAddress(where, tokenFile), timing: TIMING };
  return { queues, members: await getFromDeck(connection, '/config', scanMembers) };
}
