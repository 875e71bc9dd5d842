import { type CheckState, covers } from '@/lib/check/report';
import type { ConfigState } from '@/lib/domain/feed';
import { type Limits, mapLimits } from '@/lib/domain/limits';
import { type ProwConfig, limitsOf } from '@/lib/domain/prow-config';

/** The config that Plank enforces, as far as Berth can tell. */
export interface Enforced {
  /** It hides what either config hides, in case Deck has loaded the other. */
  readonly config: ProwConfig;
  readonly limits: Limits;
  /** A newer config that Plank has refused. */
  readonly rejected: ProwConfig | null;
  /** True if Plank has refused every config that Berth has seen, so that its real limits are unknown. */
  readonly unconfirmed: boolean;
}

/**
 * Plank loads its config and its job definitions together, and keeps the last pair that loaded whole. So a new config
 * is held back here until the check of those files is in.
 */
export class EnforcedConfig {
  private accepted: ProwConfig | null = null;
  private confirmed = false;
  private current: Enforced | null = null;
  private latest: ProwConfig | null = null;

  /** `useFileTimes` is false where the files' times say nothing about the jobs, as beside a saved list. */
  constructor(private readonly useFileTimes: boolean) {}

  /** Gives the same object until something changes, and null until a config has loaded. */
  update({ config: latest, modifiedAt }: ConfigState, check: CheckState, now: number): Enforced | null {
    if (!latest) return null;
    const checked = check.report && covers(check.report, latest) ? check.report : null;
    const refused = Boolean(checked?.rejection);
    const loadsWhole = checked !== null && !refused;
    const cannotCheck = !refused && (check.report === null || check.error !== null);
    const accepted = loadsWhole || cannotCheck || !this.confirmed ? latest : (this.accepted as ProwConfig);
    this.confirmed ||= loadsWhole;

    const before = this.current;
    const rejected = refused && accepted !== latest ? latest : null;
    const unconfirmed = !this.confirmed && (refused || Boolean(before?.unconfirmed));
    const same = accepted === this.accepted && latest === this.latest;
    if (before && same && rejected === before.rejected && unconfirmed === before.unconfirmed) return before;

    let limits = before?.limits ?? this.firstLimits(accepted, modifiedAt, now);
    // Plank keeps the namespace that it started with, and so does Berth.
    const { namespace } = limits;
    if (before && accepted !== this.accepted)
      limits = { ...limitsOf(accepted, { previous: limits, now }), namespace };
    if (before?.unconfirmed && !unconfirmed)
      limits = mapLimits(limits, ({ value }) => ({ value, changedAt: now }));
    [this.accepted, this.latest] = [accepted, latest];
    const hiddenRepos = [...new Set([...accepted.hiddenRepos, ...latest.hiddenRepos])];
    return (this.current = { config: { ...accepted, hiddenRepos }, limits, rejected, unconfirmed });
  }

  /** Berth did not see these limits being set, so each is dated by the last change of its file. */
  private firstLimits(config: ProwConfig, modifiedAt: ConfigState['modifiedAt'], now: number): Limits {
    if (!this.useFileTimes || !modifiedAt) return limitsOf(config);
    return mapLimits(limitsOf(config), ({ value }, queue) => {
      const file = queue === null ? undefined : config.queues.get(queue)?.definedAt?.file;
      return { value, changedAt: Math.min(now, modifiedAt.byFile.get(file ?? '') ?? modifiedAt.main) };
    });
  }
}
