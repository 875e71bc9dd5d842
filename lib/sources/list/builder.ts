import { InputError } from '@/lib/domain/input-error';
import type { Job } from '@/lib/domain/job';
import { count } from '@/lib/domain/words';
import { SkippedJobs } from '../skipped';
import { type Fields, fields, isMalformed, trimProwJob } from '../trim';
import { LIMITS } from './limits';
import type { Sink } from './splitter';
import { withUniqueIds } from './unique-ids';

export interface JobList {
  readonly jobs: readonly Job[];
  readonly warnings: readonly string[];
  /** True if the list is Deck's or one page of a longer one, or a job that Plank counts was skipped. */
  readonly partial: boolean;
}

/** A list, with what an import needs to know about how it was written. */
export interface SavedList {
  readonly list: JobList;
  /** The jobs with their repeats, and their own ids. */
  readonly copies: readonly Job[];
  readonly malformed: number;
  /** False for single ProwJobs and for lists that were joined, which were not all saved at one time. */
  readonly isOneList: boolean;
}

const NOT_A_LIST = 'it is not a list of ProwJobs, such as `kubectl get prowjobs -o json` prints';

/** Only a word shaped like a Kubernetes kind or reason is repeated in a message. */
const kubernetesWord = (value: unknown): string | null =>
  typeof value === 'string' && /^[A-Z][A-Za-z]{1,62}$/.test(value) ? value : null;

const isTruncationOf = (whole: string, text: string): boolean => text !== whole && whole.startsWith(text);

const stateIsTruncated = ({ state }: Job): boolean =>
  ['scheduling', 'triggered', 'pending'].some((whole) => isTruncationOf(whole, state));

/** Trims the ProwJobs of every document, and refuses what is not a list of them. */
export class JobListBuilder implements Sink {
  private readonly jobs: Job[] = [];
  private readonly skipped = new SkippedJobs();
  private otherKind: string | null = null;
  private documents = 0;
  private lists = 0;
  private continues = false;
  /** True if the latest document is a list that ends as kubectl's does. */
  private closed = false;

  constructor(private readonly format: 'json' | 'yaml' | 'deck-script') {}

  item(value: unknown): void {
    if (this.jobs.length + this.skipped.total >= LIMITS.items) {
      throw new InputError(`it is past the limit of ${count(LIMITS.items, 'item')}`);
    }
    const job = trimProwJob(value);
    if (isMalformed(job)) {
      this.skipped.add(job);
      const kind = kubernetesWord(fields(value).kind);
      if (kind !== 'ProwJob') this.otherKind ??= kind;
    } else {
      this.jobs.push(job);
    }
  }

  document(value: unknown): void {
    this.documents++;
    this.closed = false;
    const document = fields(value);
    if (Array.isArray(value) || 'items' in document) this.lists++;
    if (Array.isArray(value)) for (const item of value) this.item(item);
    else if ('items' in document) this.list(document);
    else if (document.kind === 'Status') throw statusRefusal(document);
    else if ('kind' in document || 'spec' in document) this.item(document);
    else if (value !== document || Object.keys(document).length > 0) throw new InputError(NOT_A_LIST);
    else throw new InputError('it holds only {}, which Deck sends when it fails to list its jobs');
  }

  finish(): SavedList {
    if (this.documents === 0) throw new InputError('it is empty');
    if (this.jobs.length === 0 && this.skipped.total > 0) {
      throw new InputError(
        this.otherKind === null
          ? `it holds no valid ProwJob (in the first, ${this.skipped.problems()[0]})`
          : `it holds objects of kind ${this.otherKind}, and no ProwJob`,
      );
    }
    const { jobs, warnings } = withUniqueIds(this.jobs);
    warnings.unshift(...this.skipped.warnings());
    if (this.continues) {
      warnings.push(
        'The list is one page of a longer one (metadata.continue is set). Counts may be too low.',
      );
    }
    const fromDeck = this.format === 'deck-script';
    if (fromDeck) {
      warnings.push('The list was saved from Deck, which leaves out hidden jobs. Counts may be too low.');
    }
    const last = this.jobs.at(-1);
    // YAML has no closing bracket, but a job's state is among the last things written.
    if (this.format === 'yaml' && !this.closed && last && stateIsTruncated(last)) {
      warnings.push('The last ProwJob has no whole status.state, so the list may be truncated.');
    }
    return {
      list: { jobs, warnings, partial: fromDeck || this.continues || this.skipped.hasActive() },
      copies: this.jobs,
      malformed: this.skipped.total,
      isOneList: this.documents === 1 && this.lists === 1,
    };
  }

  private list({ apiVersion, kind, items, metadata }: Fields): void {
    // kubectl sorts keys, so `apiVersion` comes before the items and `kind` after them.
    const kindIsTruncated = typeof kind === 'string' ? isTruncationOf('List', kind) : !kind;
    if (this.format === 'yaml' && apiVersion !== undefined && kindIsTruncated) {
      throw new InputError('it is truncated: the `kind: List` that ends the YAML is missing');
    }
    if (kind && kind !== 'List' && kind !== 'ProwJobList') {
      throw new InputError(
        `it is a ${kubernetesWord(kind) ?? 'list of another kind'}, not a list of ProwJobs`,
      );
    }
    if (items !== null && !Array.isArray(items)) throw new InputError('its `items` is not a list');
    for (const item of items ?? []) this.item(item);
    this.closed = apiVersion !== undefined;
    if (fields(metadata).continue) this.continues = true;
  }
}

/** The Status's own message is left out, as it can name a job. */
function statusRefusal({ code, reason }: Fields): InputError {
  const cause = [typeof code === 'number' ? code : null, kubernetesWord(reason)].filter(Boolean).join(' ');
  return new InputError(`it is an error from Kubernetes (${cause || 'a Status'}), not a list of ProwJobs`);
}
