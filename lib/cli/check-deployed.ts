import { deployedFromCheckout } from '@/lib/check/deployed';
import type { CheckInputs, Deployed, MemberSettings } from '@/lib/check/inputs';
import type { OnProgress } from '@/lib/check/read/all';
import { SCHEDULE_FIELDS, parseSchedule } from '@/lib/check/read/schedule';
import { firstDocument } from '@/lib/config/go-yaml';
import { YamlSource } from '@/lib/config/yaml-source';
import type { Schedule } from '@/lib/domain/schedule';
import { fetchDeckConfig } from '@/lib/sources/deck/config';

const JOB_SECTION = /^(periodics|postsubmits|presubmits):/;
const FIELD = /^( *(?:- )?)(?:(name|job_queue_name|max_concurrency|cron|interval|minimum_interval): (.*))?/;

const valueOf = (written: string): string =>
  firstDocument(new YamlSource('config', written)).string('a value');

/** Deck's jobs are far too many to parse, but it writes them in block style, where a job's fields share a column. */
class MemberScanner {
  /** Null if the config lists no jobs at all, as that of a Deck without `--job-config-path` does. */
  members: Map<string, MemberSettings[]> | null = null;
  readonly schedules = new Map<string, Schedule | null>();
  private inJobs = false;
  private column = Infinity;
  private job: Record<string, string> = {};
  /** The field of the line before, whose value a deeper line continues. */
  private openField: string | undefined;

  scan(line: string): void {
    if (/^[^\s#-]/.test(line)) {
      this.endJob();
      [this.inJobs, this.column] = [JOB_SECTION.test(line), Infinity];
    }
    if (!this.inJobs) return;
    const [, lead = '', key, value = ''] = FIELD.exec(line) ?? [];
    if (this.openField && line.search(/\S/) > this.column) {
      this.job[this.openField] += `\n${line}`;
      return;
    }
    if (lead.endsWith('- ') && lead.length <= this.column) {
      this.endJob();
      this.column = lead.length;
    }
    this.openField = lead.length === this.column ? key : undefined;
    if (this.openField) this.job[this.openField] = value;
  }

  endJob(): void {
    const { job } = this;
    [this.job, this.openField] = [{}, undefined];
    if (job.name === undefined) return;
    this.members ??= new Map();
    const field = SCHEDULE_FIELDS.find((name) => job[name] !== undefined);
    const schedule = field ? parseSchedule(field, valueOf(job[field] ?? '')).schedule : null;
    if (field) this.schedules.set(valueOf(job.name), schedule);
    if (job.job_queue_name === undefined) return;
    const queue = valueOf(job.job_queue_name);
    const members = this.members.get(queue) ?? [];
    members.push({ name: valueOf(job.name), schedule, maxConcurrency: Number(job.max_concurrency ?? 0) });
    this.members.set(queue, members);
  }
}

export const isDeckUrl = (where: string): boolean => /^https?:\/\//i.test(where);

/** What `--deployed` names: a Deck's URL, or a checkout of the base branch. Throws an InputError. */
export async function loadDeployed(
  inputs: CheckInputs,
  where: string,
  tokenFile: string | undefined,
  onProgress?: OnProgress,
): Promise<Deployed> {
  if (!isDeckUrl(where)) return deployedFromCheckout(inputs, where, onProgress);
  const scanner = new MemberScanner();
  const config = await fetchDeckConfig(where, tokenFile, (line) => scanner.scan(line));
  scanner.endJob();
  return {
    queues: config.queues,
    jobSettings: config,
    members: scanner.members,
    schedules: scanner.schedules,
  };
}
