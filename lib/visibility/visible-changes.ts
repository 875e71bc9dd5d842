import type { LimitEntry } from '@/lib/history/limit-entries';
import type { Snapshot } from '@/lib/instance/snapshot';
import type { Door } from './door';
import type { VisibleConfig } from './visible-config';

/** All that anyone may know of a change. A queue's name and capacity are never hidden. */
export type ChangeOutline = Pick<LimitEntry, 'queue' | 'at' | 'from' | 'to'>;

export interface ShownChange extends ChangeOutline, Pick<LimitEntry, 'author' | 'message' | 'commit'> {
  /** False if it happened while Berth was not watching, at `at` or earlier. */
  readonly exact: boolean;
  readonly url: string | null;
}

/** The changes of limits. A commit is about the file that it changed, and about whatever its message names. */
export class VisibleChanges {
  constructor(
    private readonly snapshot: Snapshot,
    private readonly door: Door,
    private readonly config: VisibleConfig,
  ) {}

  /** Newest first. A saved list's clock stands still, so it hides no later change unless it is set back. */
  all(): readonly ChangeOutline[] {
    const { history, past, now } = this.snapshot;
    return history.limitRecord().changes(past ? now : Infinity);
  }

  /** The change that gave the queue the capacity that it has now, if that is on record. */
  lastOf(queue: string): ShownChange | null {
    const { history, admission, now } = this.snapshot;
    const change = history.limitRecord().lastChange(queue, now);
    const limit = admission.limits.queues.get(queue);
    return change && change.to === (limit?.value ?? null) && !limit?.doubt ? this.show(change) : null;
  }

  /** `outline` is one of `all`. */
  show(outline: ChangeOutline): ShownChange {
    const {
      queue,
      at,
      from,
      to,
      origin,
      file,
      author,
      message,
      commit,
      mentions = [],
    } = outline as LimitEntry;
    const allowed = this.config.allowsText(message ?? '', file) && mentions.every(this.door.allows);
    const details = allowed ? { author, message, commit } : { author: null, message: null, commit: null };
    const url = details.commit && this.snapshot.settings.linkToCommit(details.commit);
    return { queue, at, from, to, exact: origin !== 'found', ...details, url };
  }
}
