import type { Place } from '@/lib/api/rows';
import type { CheckedQueue, Finding, Member, Pool } from '@/lib/check/report';
import { oncePer } from '@/lib/domain/collections';
import { type RepoName, namesInComment, reposOfPath } from '@/lib/domain/mentions';
import type { Place as ConfigPlace } from '@/lib/domain/prow-config';
import type { Subject } from '@/lib/domain/visibility';
import { JOB_KEYS } from '@/lib/instance/job-keys';
import type { Snapshot } from '@/lib/instance/snapshot';
import type { Door } from './door';
import { VisiblePlans } from './visible-plans';

/** Stands for a repository that `deck.hidden_repos` lists. */
const LISTED_AS_HIDDEN: Subject = { hidden: true, tenant: null, refs: [] };

/** What may be shown, and how many more there are that may not. */
export interface Filtered<Item> {
  readonly shown: readonly Item[];
  readonly withheld: number;
}

export type ShownFinding = Pick<Finding, 'code' | 'severity' | 'message' | 'fix' | 'queue'> & {
  readonly place: Place | null;
};

export type ShownMember = Pick<Member, 'name' | 'type' | 'repo' | 'place'>;

const inLowerCase = oncePer((repos: readonly string[]) => new Set(repos.map((repo) => repo.toLowerCase())));

const shortNamesOf = oncePer(
  (repos: readonly string[]) => new Set(repos.map((repo) => repo.slice(repo.indexOf('/') + 1).toLowerCase())),
);

const ignoredAmong = oncePer((findings: readonly Finding[]) => findings.filter(({ ignored }) => ignored));

/** The config and the check's report. Each path, comment, finding and error passes the door by what it is about. */
export class VisibleConfig {
  readonly plans: VisiblePlans;
  private readonly fileVerdicts = new Map<string, boolean>();

  constructor(
    private readonly snapshot: Snapshot,
    private readonly door: Door,
  ) {
    this.plans = new VisiblePlans(snapshot, door);
  }

  get namespace(): string {
    return this.snapshot.admission.limits.namespace;
  }

  get maxJobAgeMs(): number {
    return this.snapshot.config.maxJobAgeMs;
  }

  get deckUrl(): string | null {
    return this.snapshot.settings.deckUrl ?? this.snapshot.config.deckUrl;
  }

  /** `loading` until the job definitions have been read once; `absent` if Berth was given none. */
  get jobTree(): 'loading' | 'loaded' | 'absent' {
    const { report, error } = this.snapshot.check;
    if (!report) return error ? 'absent' : 'loading';
    return report.hasJobs ? 'loaded' : 'absent';
  }

  /** Why the config cannot be checked, and whether it has been before. */
  get checkFailure(): { message: string; checkedBefore: boolean } | null {
    const { report, error } = this.snapshot.check;
    return error === null ? null : { message: error, checkedBefore: report !== null };
  }

  /** Why the latest config fails to load. */
  get loadError(): { message: string } | 'withheld' | null {
    const error = this.snapshot.configError;
    if (!error) return null;
    return error.files.every((file) => this.allowsFile(file)) ? { message: error.message } : 'withheld';
  }

  /** The fault for which Plank has probably refused the config and its job definitions. */
  get rejection(): ShownFinding | 'withheld' | null {
    const finding = this.snapshot.check.report?.rejection;
    if (!finding) return null;
    return this.allowsFinding(finding) ? this.showFinding(finding) : 'withheld';
  }

  /** The settings that Prow ignores, and without which jobs are shown that should not be, or wait in no defined queue. */
  get costlyMistakes(): ShownFinding[] {
    const { check, admission } = this.snapshot;
    if (!check.report) return [];
    const { findings, rejection } = check.report;
    return ignoredAmong(findings)
      .filter(
        ({ ignored }) =>
          ignored?.hidesJobs || ignored?.queues.some((name) => admission.lines.queue.has(name)),
      )
      .filter((finding) => finding !== rejection && this.allowsFinding(finding))
      .map((finding) => this.showFinding(finding));
  }

  /** The queue's capacity in a config that Plank has refused, where that differs from the one in force. */
  capacityNotInForce(queue: string): number | null {
    const { rejectedConfig, config, past } = this.snapshot;
    const capacity = rejectedConfig?.queues.get(queue)?.capacity ?? null;
    return past || capacity === config.queues.get(queue)?.capacity ? null : capacity;
  }

  /** When the queue's capacity got its value, if Berth can tell. */
  capacityChangedAt(queue: string): number | null {
    return this.snapshot.admission.limits.queues.get(queue)?.changedAt ?? null;
  }

  placeOf(place: ConfigPlace | null | undefined): Place | null {
    if (!place || !this.allowsFile(place.file)) return null;
    const url = this.snapshot.settings.linkToConfig(place);
    return { file: place.file, line: place.line, ...(url && { url }) };
  }

  definitionOf(queue: string | null): Place | null {
    return queue === null ? null : this.placeOf(this.snapshot.config.queues.get(queue)?.definedAt);
  }

  /** A comment is about the repository whose file holds it, and about whatever it calls by name. */
  commentOn(queue: string): string | null {
    const { config, past, now, admission, history } = this.snapshot;
    const { comment, definedAt, capacity } = config.queues.get(queue) ?? {};
    // Today's comment explains today's capacity, and no other.
    const changedSince = (): boolean =>
      admission.limits.queues.get(queue)?.value !== capacity ||
      (history.limitRecord().lastChange(queue, Infinity)?.at ?? -Infinity) > now;
    if (past && changedSince()) return null;
    return comment && this.allowsText(comment, definedAt?.file ?? null) ? comment : null;
  }

  /** Whether what a person wrote about a file may be shown. */
  allowsText(text: string, file: string | null): boolean {
    return (!file || this.allowsFile(file)) && namesInComment(text).every((name) => this.allowsName(name));
  }

  /** A pool's name and basis name no job, so whoever may see one job that leases it may see it. */
  poolsOf(queue: string): Omit<Pool, 'about'>[] {
    return (this.checkedQueue(queue)?.pools ?? [])
      .filter(({ about }) => about.some(this.door.allows))
      .map(({ name, size, basis }) => ({ name, size, basis }));
  }

  membersOf(queue: string): Filtered<ShownMember> {
    const members = this.checkedQueue(queue)?.members ?? [];
    const shown = members.filter(this.door.allows);
    return { shown, withheld: members.length - shown.length };
  }

  /** All findings or those about one queue, worst first. */
  findings(queue?: string): Filtered<ShownFinding> {
    const all = this.snapshot.check.report?.findings ?? [];
    const wanted = queue === undefined ? all : all.filter((finding) => finding.queue === queue);
    const shown = wanted.filter((finding) => this.allowsFinding(finding));
    return {
      shown: shown.map((finding) => this.showFinding(finding)),
      withheld: wanted.length - shown.length,
    };
  }

  private checkedQueue(name: string): CheckedQueue | undefined {
    return this.snapshot.check.report?.queues.find((queue) => queue.name === name);
  }

  private allowsFinding({ about, files }: Finding): boolean {
    return about.every(this.door.allows) && files.every((file) => this.allowsFile(file));
  }

  private showFinding({ code, severity, message, fix, queue, file, line }: Finding): ShownFinding {
    return {
      code,
      severity,
      message,
      fix,
      queue,
      place: this.placeOf(file ? { file, line: line ?? 1 } : null),
    };
  }

  /** A path is about the repositories that it stands for. Until the job tree is read, any of them may be private. */
  private allowsFile(file: string): boolean {
    const { report } = this.snapshot.check;
    const allowed =
      this.fileVerdicts.get(file) ??
      Boolean(
        report?.subjectsOfFile(file).every(this.door.allows) &&
        reposOfPath(file).every((repo) => this.allowsRepo(repo)),
      );
    this.fileVerdicts.set(file, allowed);
    return allowed;
  }

  private allowsRepo({ org, repo }: RepoName): boolean {
    const name = (repo === null ? org : `${org}/${repo}`).toLowerCase();
    if (inLowerCase(this.snapshot.config.hiddenRepos).has(name)) return this.door.allows(LISTED_AS_HIDDEN);
    return repo === null || !this.door.hidesAll(this.snapshot.presentJobs.find(JOB_KEYS.repo, name));
  }

  /** Whether a lower-case word is the name of no hidden job or repository. Until the job tree is read, any may be. */
  allowsName(name: string): boolean {
    const { config, check, presentJobs, history } = this.snapshot;
    const runs = presentJobs.find(JOB_KEYS.name, name);
    const stored = runs.length === 0 ? history.restrictedJob?.(name) : undefined;
    const listed = inLowerCase(config.hiddenRepos).has(name) || shortNamesOf(config.hiddenRepos).has(name);
    return (
      Boolean(check.report?.subjectsOfName(name).every(this.door.allows)) &&
      (!listed || this.door.allows(LISTED_AS_HIDDEN)) &&
      !this.door.hidesAll(presentJobs.find(JOB_KEYS.repo, name)) &&
      !this.door.hidesAll(runs) &&
      (!stored || this.door.allows(stored))
    );
  }
}
