import type { Job } from '@/lib/domain/job';
import { MINUTE, SECOND, formatDuration } from '@/lib/domain/time';
import type { ClockOffset } from './http/clock-offset';

/** Timestamps come in whole seconds, and a smaller difference than this changes no answer that matters. */
const WARN_FROM_MS = 10 * SECOND;
/** The figure in the warning stays until it is off by this much, or by this share of itself. */
const TOLERANCE_MS = 5 * SECOND;
const TOLERANCE_SHARE = 0.1;
/** How long a job from the future counts, so that the warning does not come and go between one job and the next. */
const REMEMBER_MS = 10 * MINUTE;

type Server = 'cluster' | 'deck';

/** Both are on the monotonic clock, so they stay true when someone corrects Berth's. */
interface EarlyJob {
  readonly seenAt: number;
  /** Its creation time less `seenAt`. */
  readonly offset: number;
}

/**
 * Compares Berth's clock with the server's, by the Date of replies and by the creation times of jobs. A proxy may put
 * its own Date on a reply, which is why both are needed. A job's other times are ignored, since anyone may write them.
 */
export class ClockSkew {
  private reply: ClockOffset | null = null;
  /** Oldest first, and each further ahead than the next. */
  private earlyJobs: EarlyJob[] = [];
  /** How far ahead the warning says that the server is, or 0. */
  private shown = 0;
  private sentences: readonly string[] = [];

  constructor(private readonly server: Server) {}

  warnings(): readonly string[] {
    return this.sentences;
  }

  sawReply(offset: ClockOffset | null): void {
    this.reply = offset;
    this.judge();
  }

  /** No job can arrive before it was created, so one that seems to shows how far ahead its server is at least. */
  sawCreation(createdAt: number): void {
    if (createdAt - Date.now() < WARN_FROM_MS) return;
    const seenAt = performance.now();
    const offset = createdAt - seenAt;
    this.earlyJobs = [...this.earlyJobs.filter((job) => job.offset > offset), { seenAt, offset }];
    this.judge();
  }

  /** Goes by the second newest job, because one odd job can stay in a list for ever. */
  sawList(jobs: Iterable<Job>): void {
    let [newest, second] = [-Infinity, -Infinity];
    for (const { createdAt } of jobs) {
      second = Math.max(second, Math.min(newest, createdAt));
      newest = Math.max(newest, createdAt);
    }
    this.sawCreation(second);
  }

  private judge(): void {
    const { least, most } = this.bounds();
    const tolerance = Math.max(TOLERANCE_MS, TOLERANCE_SHARE * Math.abs(this.shown));
    if (this.shown !== 0 && this.shown >= least - tolerance && this.shown <= most + tolerance) return;
    this.shown = least >= WARN_FROM_MS ? least : most <= -WARN_FROM_MS ? most : 0;
    this.sentences = this.shown === 0 ? [] : [warningOf(this.server, this.shown)];
  }

  private bounds(): ClockOffset {
    const now = performance.now();
    this.earlyJobs = this.earlyJobs.filter(({ seenAt }) => now - seenAt < REMEMBER_MS);
    const lead = (this.earlyJobs[0]?.offset ?? -Infinity) + now - Date.now();
    const { least, most } = this.reply ?? { least: 0, most: 0 };
    return lead >= WARN_FROM_MS
      ? { least: Math.max(least, lead), most: Math.max(most, lead) }
      : { least, most };
  }
}

function warningOf(server: Server, aheadMs: number): string {
  const step = Math.abs(aheadMs) < MINUTE ? 5 * SECOND : MINUTE;
  const amount = formatDuration(Math.round(Math.abs(aheadMs) / step) * step);
  const owner = server === 'deck' ? "Deck's" : "the cluster's";
  const [fact, length, stalls] =
    aheadMs > 0
      ? [`Prow's timestamps run about ${amount} ahead of Berth's clock`, 'short', 'a stall is noticed late']
      : [
          `Berth's clock runs about ${amount} ahead of ${owner}`,
          'long',
          'a job may be wrongly called stalled',
        ];
  // Through Deck no job is ever called stalled.
  const effects = server === 'deck' ? ' and forecasts are off' : `, forecasts are off, and ${stalls}`;
  return (
    `${fact}. Current waits and run times look too ${length}${effects}. ` +
    "Check time synchronisation (NTP) on the machine that runs Berth, and in Prow's cluster."
  );
}
