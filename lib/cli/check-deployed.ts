import { deployedFromCheckout } from '@/lib/check/deployed';
import type { CheckInputs, Deployed } from '@/lib/check/inputs';
import type { OnProgress } from '@/lib/check/read/all';
import { firstDocument } from '@/lib/config/go-yaml';
import { YamlSource } from '@/lib/config/yaml-source';
import { fetchDeckConfig } from '@/lib/sources/deck/config';

const JOB_SECTION = /^(periodics|postsubmits|presubmits):/;
const valueOf = (written: string): string =>
  firstDocument(new YamlSource('config', written)).string('a name');

/** Deck's jobs are far too many to parse, but it writes them in block style, where a job's fields share a column. */
class MemberScanner {
  /** Null if the config lists no jobs at all, as that of a Deck without `--job-config-path` does. */
  members: Map<string, Set<string>> | null = null;
  private inJobs = false;
  private column = Infinity;
  private job: Record<string, string> = {};

  scan(line: string): void {
    if (/^[^\s#-]/.test(line)) [this.inJobs, this.column] = [JOB_SECTION.test(line), Infinity];
    if (!this.inJobs) return;
    const [, lead = '', key, value = ''] = /^( *(?:- )?)(?:(name|job_queue_name): (.*))?/.exec(line) ?? [];
    if (lead.endsWith('- ') && lead.length <= this.column) [this.column, this.job] = [lead.length, {}];
    if (!key || lead.length !== this.column) return;
    this.members ??= new Map();
    this.job[key] = value;
    const { name, job_queue_name: queueName } = this.job;
    if (name === undefined || queueName === undefined) return;
    const queue = valueOf(queueName);
    this.members.set(queue, (this.members.get(queue) ?? new Set<string>()).add(valueOf(name)));
  }
}

/** What `--deployed` names: a Deck's URL, or a checkout of the base branch. Throws an InputError. */
export async function loadDeployed(
  inputs: CheckInputs,
  where: string,
  tokenFile: string | undefined,
  onProgress?: OnProgress,
): Promise<Deployed> {
  if (!/^https?:\/\//i.test(where)) return deployedFromCheckout(inputs, where, onProgress);
  const scanner = new MemberScanner();
  const { queues } = await fetchDeckConfig(where, tokenFile, (line) => scanner.scan(line));
  return { queues, members: scanner.members };
}
