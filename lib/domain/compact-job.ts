import type { Job, Pull, Refs } from './job';

/** The largest Prow has some 30,000 job names and contexts, and tests some 10,000 commits in two days. */
const MAX_TEXTS = 60_000;
const MAX_REFS = 15_000;
/** A longer text is not shared, so that the table is bounded in bytes too. */
const MAX_TEXT_LENGTH = 256;
/** A state is compared with these very strings all the time, which is fastest if it is one of them. */
const STATES = ['success', 'failure', 'aborted', 'triggered', 'pending', 'error'];
const NONE: readonly never[] = [];

const texts = new Map<string, string>();
/** Each is kept in an array of one, which is all that most jobs have. */
const knownRefs = new Map<string, readonly [Refs]>();

/** An equal job that shares with earlier ones whatever they have in common. */
export function compactJob(job: Job): Job {
  // One literal gives every job the same layout, with its fields inside the object.
  const compact: Job = {
    id: job.id,
    uid: job.uid === job.id ? job.id : job.uid,
    namespace: shared(job.namespace),
    name: shared(job.name),
    type: shared(job.type),
    agent: shared(job.agent),
    cluster: shared(job.cluster),
    queue: shared(job.queue),
    maxConcurrency: job.maxConcurrency,
    state: STATES.find((state) => state === job.state) ?? shared(job.state),
    createdAt: job.createdAt,
    startedAt: job.startedAt,
    completedAt: job.completedAt,
    description: shared(job.description),
    url: job.url,
    buildId: job.buildId,
    refs: compactRefs(job.refs),
    hidden: job.hidden,
    tenant: shared(job.tenant),
    rehearsal: job.rehearsal,
    report: job.report,
    context: shared(job.context),
    createdByTide: job.createdByTide,
    timeoutMs: job.timeoutMs,
    podRunningTimeoutMs: job.podRunningTimeoutMs,
  };
  return job.podTimeouts ? Object.assign(compact, { podTimeouts: job.podTimeouts }) : compact;
}

function shared<Text extends string | null>(text: Text): Text {
  if (text === null || text.length > MAX_TEXT_LENGTH) return text;
  const known = texts.get(text);
  if (known !== undefined) return known as Text;
  if (texts.size >= MAX_TEXTS) texts.clear();
  texts.set(text, text);
  return text;
}

function compactRefs(all: readonly Refs[]): readonly Refs[] {
  if (all.length > 1) return all.map((refs) => sharedRefs(refs)[0]);
  return all[0] ? sharedRefs(all[0]) : NONE;
}

/** All the jobs of one push check out the same, as do all those of one branch. */
function sharedRefs(refs: Refs): readonly [Refs] {
  const { org, repo, link, baseRef, pulls } = refs;
  const key = pulls.at(-1)?.sha ?? `${org}/${repo} ${baseRef} ${pulls[0]?.number}`;
  const known = knownRefs.get(key);
  if (known && areSameRefs(known[0], refs)) return known;
  const compact: [Refs] = [
    {
      org: shared(org),
      repo: shared(repo),
      link: shared(link),
      baseRef: shared(baseRef),
      pulls: pulls.length > 0 ? pulls.map(compactPull) : NONE,
    },
  ];
  if (knownRefs.size >= MAX_REFS) knownRefs.clear();
  knownRefs.set(key, compact);
  return compact;
}

const compactPull = ({ number, author, title, link, sha }: Pull): Pull => ({
  number,
  author: shared(author),
  title: shared(title),
  link,
  sha,
});

const areSameRefs = (a: Refs, b: Refs): boolean =>
  a.org === b.org &&
  a.repo === b.repo &&
  a.link === b.link &&
  a.baseRef === b.baseRef &&
  a.pulls.length === b.pulls.length &&
  a.pulls.every((pull, at) => isSamePull(pull, b.pulls[at] as Pull));

const isSamePull = (a: Pull, b: Pull): boolean =>
  a.number === b.number &&
  a.author === b.author &&
  a.title === b.title &&
  a.link === b.link &&
  a.sha === b.sha;
