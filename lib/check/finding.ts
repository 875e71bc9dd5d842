import type { Subject } from '@/lib/domain/visibility';
import type { CheckModel } from './model';
import { type Finding, type FindingCode, SEVERITIES } from './report';
import type { SubjectIndex } from './subjects';

/** What a rule returns. `toFinding` adds the rest. */
export interface RuleFinding {
  readonly code: FindingCode;
  readonly message: string;
  readonly fix: string;
  readonly place: { readonly file: string; readonly line: number | null } | null;
  readonly queue?: string | null;
  /** The jobs and tests that it names. What its paths stand for is added for it. */
  readonly about?: readonly Subject[];
  /** The paths that its message or fix names. */
  readonly otherFiles?: readonly string[];
  /** Set if Plank refuses the whole config because of it. */
  readonly rejects?: RejectionCause;
  readonly ignored?: Finding['ignored'];
}

/** Why Plank refuses a config, in the order in which one cause can bring about the next. */
export const REJECTION_CAUSES = ['config-file', 'ignored-capacity', 'job-file', 'undefined-queue'] as const;
export type RejectionCause = (typeof REJECTION_CAUSES)[number];

export type Rule = (model: CheckModel) => RuleFinding[];

/** Adds what the paths stand for here, so that no rule can forget one that names a hidden repository. */
export function toFinding(found: RuleFinding, subjects: SubjectIndex): Finding {
  const { code, message, fix, place, queue = null, about = [], otherFiles = [], ignored } = found;
  const files = [...new Set([...(place ? [place.file] : []), ...otherFiles])];
  return {
    code,
    severity: SEVERITIES[code],
    message,
    fix,
    file: place?.file ?? null,
    line: place?.line ?? null,
    queue,
    about: [...new Set([...about, ...files.flatMap(subjects.ofFile)])],
    files,
    ...(ignored && { ignored }),
  };
}
