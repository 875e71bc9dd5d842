import { lazy } from '@/lib/domain/collections';
import type { ProwConfig } from '@/lib/domain/prow-config';
import { definitionsOf } from './definitions';
import { REJECTION_CAUSES, type RejectionCause, type Rule, toFinding } from './finding';
import type { CheckModel } from './model';
import type { YieldToEventLoop } from './yielding';
import { basisOf, jobsClaiming } from './pools';
import { RELEASE_CONFIG } from './release-repo';
import type { CheckReport, CheckedQueue, Finding } from './report';
import { changeCost } from './rules/change-cost';
import { duplicateQueue } from './rules/duplicate-queue';
import { ignoredSetting } from './rules/ignored-setting';
import { implicitPause } from './rules/implicit-pause';
import { invalidConfig } from './rules/invalid-config';
import { invalidSchedule } from './rules/invalid-schedule';
import { misplacedQueue } from './rules/misplaced-queue';
import { notDeployed } from './rules/not-deployed';
import { pausedQueue } from './rules/paused-queue';
import { poolBypassed } from './rules/pool-bypassed';
import { poolMismatch } from './rules/pool-mismatch';
import { rehearsalTakesSlot } from './rules/rehearsal-takes-slot';
import { schedulesCollide } from './rules/schedules-collide';
import { staleGeneratedJob } from './rules/stale-generated-job';
import { undefinedQueue } from './rules/undefined-queue';
import { unenforcedQueue } from './rules/unenforced-queue';
import { unusedQueue } from './rules/unused-queue';
import { type SubjectIndex, indexSubjects } from './subjects';

const RULES: readonly Rule[] = [
  invalidConfig,
  duplicateQueue,
  undefinedQueue,
  staleGeneratedJob,
  invalidSchedule,
  implicitPause,
  ignoredSetting,
  unenforcedQueue,
  poolMismatch,
  poolBypassed,
  notDeployed,
  changeCost,
  schedulesCollide,
  rehearsalTakesSlot,
  pausedQueue,
  unusedQueue,
  misplacedQueue,
];

const RANKS = { error: 0, warning: 1, info: 2 };

const byText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

const worstFirst = (a: Finding, b: Finding): number =>
  RANKS[a.severity] - RANKS[b.severity] ||
  byText(a.file ?? '', b.file ?? '') ||
  (a.line ?? 0) - (b.line ?? 0);

/** The earliest kind of cause, and within that kind one that everybody may see. */
function rootCause(causes: ReadonlyMap<Finding, RejectionCause>, { isPublic }: SubjectIndex): Finding | null {
  const rank = (finding: Finding): number => REJECTION_CAUSES.indexOf(causes.get(finding) as RejectionCause);
  const isRestricted = ({ about }: Finding): number => Number(!about.every(isPublic));
  const [first] = [...causes.keys()].sort(
    (a, b) => rank(a) - rank(b) || isRestricted(a) - isRestricted(b) || worstFirst(a, b),
  );
  return first ?? null;
}

function queuesOf({ queues, members, pools, subjects }: CheckModel): CheckedQueue[] {
  return [...new Set([...queues.keys(), ...members.keys()])].sort().map((queue) => ({
    name: queue,
    capacity: queues.get(queue)?.capacity ?? null,
    members: (members.get(queue) ?? []).map((job) => {
      const { name, type, repo, place } = job;
      return { ...subjects.ofJob(job), name, type, repo, place };
    }),
    pools: pools.flatMap(({ name, size, byQueue }) => {
      const claims = byQueue.get(queue);
      return claims
        ? [{ name, size, basis: basisOf(claims), about: jobsClaiming(claims).map(subjects.ofJob) }]
        : [];
    }),
  }));
}

export async function runRules(model: CheckModel, yieldToEventLoop: YieldToEventLoop): Promise<CheckReport> {
  const findings: Finding[] = [];
  const causes = new Map<Finding, RejectionCause>();
  for (const rule of RULES) {
    await yieldToEventLoop();
    for (const found of rule(model)) {
      const finding = toFinding(found, model.subjects);
      findings.push(finding);
      if (found.rejects) causes.set(finding, found.rejects);
      await yieldToEventLoop();
    }
  }
  // Deck serves only a config that has loaded, so a fault in the local trees says nothing about Plank.
  const rejection = model.mainPath === null ? null : rootCause(causes, model.subjects);
  return {
    queues: queuesOf(model),
    findings: findings.sort((a, b) => Number(b === rejection) - Number(a === rejection) || worstFirst(a, b)),
    changes: model.changes ?? [],
    compared: model.changes !== undefined,
    definitions: lazy(() => definitionsOf(model)),
    poolSizes: model.poolSizes,
    layout: {
      mainPath: model.mainPath,
      hasOwnerFiles: Boolean(model.inputs.releaseLayout && model.mainPath?.endsWith(RELEASE_CONFIG)),
    },
    hasJobs: model.hasJobs,
    rejection,
    globalLimit: model.globalLimit,
    subjectTables: model.subjects.tables,
    subjectsOfFile: model.subjects.ofFile,
    subjectsOfName: model.subjects.ofName,
  };
}

/** What can be said of a config that came merged from Deck, with no files to read. */
export function findingsOfConfig(config: ProwConfig): CheckReport {
  const subjects = indexSubjects({ hiding: config });
  return {
    queues: [...config.queues.values()]
      .map(({ name, capacity }) => ({ name, capacity, members: [], pools: [] }))
      .sort((a, b) => byText(a.name, b.name)),
    findings: pausedQueue(config).map((found) => toFinding(found, subjects)),
    changes: [],
    compared: false,
    definitions: lazy(() => []),
    poolSizes: new Map(),
    layout: { mainPath: null, hasOwnerFiles: false },
    hasJobs: false,
    rejection: null,
    globalLimit: config.maxConcurrency,
    subjectTables: subjects.tables,
    subjectsOfFile: subjects.ofFile,
    subjectsOfName: subjects.ofName,
  };
}
